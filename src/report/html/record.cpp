#include <algorithm>
#include <map>

#include "base/wording.hpp"
#include "report/html/parts.hpp"
#include "report/terminal.hpp"
#include "sections/all_section.hpp"

namespace synthwatch {
namespace {

/// The entry of `words` for `name`, or `name` itself, which a later release may have added.
std::string in_words(const std::map<std::string, std::string>& words, const std::string& name) {
  return words.contains(name) ? words.at(name) : name;
}

/// Lines break between options, and not after an option's dashes.
Html command_line(std::string_view command) {
  Html options;
  for (std::size_t end = command.find(" --"); end != std::string_view::npos; end = command.find(" --")) {
    options += html("<span>{}</span> ", command.substr(0, end));
    command.remove_prefix(end + 1);
  }
  return html("<samp>{}<span>{}</span></samp>", options, command);
}

Html run_definitions(const AuditRecord& record) {
  Html list;
  for (const InputRecord& input : record.inputs) {
    const auto hash_of = [](const std::string& sha256) {
      return sha256.empty() ? html("<span class=\"faint\">Not read from a file, so no hash.</span>")
                            : html("<samp>SHA-256 {}</samp>", sha256);
    };
    Html hash = input.tables.empty() ? hash_of(input.sha256) : Html();
    for (const auto& [name, sha256] : input.tables)
      hash += html("<bdi>{}</bdi>: {}<br>", name, hash_of(sha256));
    if (!input.tables.empty())
      hash += html(
          "<span class=\"faint\">Page one has the SHA-256 of these hashes, sorted, each on a line.</span>");
    list += definition(title_of(input), html("{} ({})<br>{}", input.source, extent_of(input), hash));
  }
  list += definition("Generator", escaped(record.generator.empty() ? "Not declared" : record.generator));
  list += definition("Version", html("synthwatch {}", record.version));
  list += definition("Seed", html("{}", record.seed));
  if (!record.command.empty()) list += definition("Command", command_line(record.command));
  return html("<dl class=\"terms\">\n{}</dl>\n", list);
}

Grid threshold_grid(const AuditRecord& record) {
  const std::map<std::string, std::string> meanings{
      {"tolerate", "Share of the members that a leak may concern and still pass"},
      {"false_accusation_rate", "Greatest chance of accusing a release that does not leak"},
      {"fewest_to_clear", "Fewest members, and fewest non-members, to clear a release"},
      {"repeats", "Splits for each setting"},
      {"holdout_share", "Share of the persons held out"},
      {"claimed_epsilon", "Claimed epsilon of differential privacy"},
      {"claimed_delta", "Claimed delta of differential privacy"}};
  Grid grid{{"Threshold", "Value", "Set by"}};
  for (const auto& [name, value, set_by] : record.thresholds) {
    const bool is_share = name == "tolerate" || name == "holdout_share" || name == "false_accusation_rate";
    grid.rows.push_back(
        {in_words(meanings, name), is_share ? fmt::format("{:g}%", 100 * value) : fmt::format("{:g}", value),
         in_words({{"user", "whoever ran the audit"}, {"default", "synthwatch's default"}}, set_by)});
  }
  return grid;
}

/// Columns that were attacked are listed by type, so that hundreds stay readable. Each exclusion has its
/// reason.
Html column_lists(const AuditRecord& record) {
  std::map<std::string, std::vector<std::string>> by_type;
  Grid excluded{{"Left out of the attacks", "Type", "Why"}};
  for (const ColumnRecord& column : record.columns) {
    if (column.used) {
      by_type[column.type].push_back(column.name);
    } else {
      excluded.rows.push_back({column.name, column.type, column.reason});
    }
  }
  Html types;
  for (const auto& [type, names] : by_type) {
    Html list;
    for (const std::string& name : names) list += html("<bdi class=\"column\">{}</bdi> ", name);
    types += definition(fmt::format("{} ({})", type, names.size()), list);
  }
  return (excluded.rows.empty() ? paragraph("No column was left out of the attacks.") : to_html(excluded)) +
         html("<dl class=\"terms columns\">\n{}</dl>\n", types);
}

Html skipped_tests(const AuditResult& result) {
  Html skipped;
  const auto add = [&](std::string_view title, const auto& section) {
    if (section.figures) return;
    skipped += definition(
        title, prose(section.not_assessed.empty() ? "It was not part of this audit." : section.not_assessed));
  };
  for_each_section(
      result, [&](const char* /*name*/, const auto& section) { add(definition_of(section).title, section); });
  if (const auto& checks = result.checks.figures) {
    add("Near copies", checks->near_copies);
    add("Row order", checks->row_order);
  }
  if (const auto& membership = result.membership.figures) {
    for (const auto& [name, attack] : membership->attacks) add(name, attack);
  }
  return skipped.markup.empty() ? skipped : html("<dl class=\"terms\">\n{}</dl>\n", skipped);
}

std::string missed_leak_sentences(const AuditResult& result) {
  if (result.largest_missed_leak) {
    return fmt::format(
        "The largest leak that could have been missed lets these attacks pick out {} of the members, beyond "
        "chance, at 1% false alarms. A larger holdout makes this figure smaller.",
        percent(*result.largest_missed_leak));
  }
  return result.verdict == Verdict::leak_found
             ? "The findings show what these attacks achieved. A better attack may expose more people."
             : "This audit sets no bound on the leak that it could have missed.";
}

}  // namespace

Html reach_part(const AuditResult& result) {
  std::vector<std::string> limits = result.limits;
  const std::size_t people = input_of(result.record, "train").people();
  if (const auto& figures = result.membership.figures; figures && figures->members < people) {
    limits.push_back(fmt::format("The attacks tried {} of the {}. Counts of people are scaled up from those.",
                                 whole(figures->members), counted(people, "member")));
  }
  if (result.what_if.figures) limits.push_back(what_if_basis(*result.what_if.figures));
  return paragraph(missed_leak_sentences(result)) + bullets(limits) + skipped_tests(result);
}

Html record_part(const AuditRecord& record) {
  return html("{}{}<h3>How the columns were read</h3>\n{}{}", run_definitions(record),
              to_html(threshold_grid(record)), column_lists(record), bullets(record.notes));
}

}  // namespace synthwatch
