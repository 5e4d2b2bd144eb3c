#include <fmt/format.h>

#include "base/fail.hpp"
#include "base/wording.hpp"
#include "cli/flags.hpp"
#include "io/folders.hpp"
#include "io/output.hpp"
#include "report/terminal.hpp"
#include "synthwatch/inspect.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

std::string describe_inspection(std::span<const Table> tables, const Inspection& inspection) {
  std::string text;
  for (const Table& table : tables) {
    text += fmt::format("{}: {}, {}\n", table.source, counted(table.rows(), "row"),
                        table.linked.empty() ? counted(table.columns.size(), "column")
                                             : counted(table.linked.size(), "table"));
  }
  const auto name_of = [](const InspectedColumn& column) {
    return (column.table.empty() ? "" : column.table + ".") + column.record.name;
  };
  std::size_t width = 6;
  for (const InspectedColumn& column : inspection.columns) {
    width = std::max(width, std::min<std::size_t>(name_of(column).size(), 40));
  }
  const auto add_line = [&](std::string_view name, const auto&... cells) {
    text += fmt::format("{:{}}", printable_name(name), width);
    text += fmt::format("  {:10}  {:4}  {:>9}  {:>9}  {}\n", cells...);
  };
  text += '\n';
  add_line("Column", "Type", "Used", "Distinct", "Missing", "Why");
  for (const InspectedColumn& column : inspection.columns) {
    const ColumnRecord& record = column.record;
    const auto count = [&](std::size_t cells) {
      return record.type == "ignored" ? "" : whole(static_cast<double>(cells));
    };
    add_line(name_of(column), record.type, record.used ? "yes" : "no", count(column.distinct),
             count(column.missing_cells), record.reason);
  }
  if (!inspection.notes.empty()) text += '\n';
  for (const std::string& note : inspection.notes) text += fmt::format("Note: {}\n", note);
  return text;
}

void run_inspect(std::vector<std::filesystem::path> files, Session& session) {
  const std::filesystem::path& out = session.settings.files.out;
  const ColumnOptions& columns = session.settings.audit.columns;
  files.push_back(columns.schema);
  if (!out.empty()) check_outputs({&out, 1}, files_in(files));
  files.pop_back();
  if (session.settings.drafts_domain && std::filesystem::exists(out))
    fail("{} exists, and a draft would undo your edits; name a new file in {}", out.string(), "out"_option);
  std::vector<Table> tables;
  for (std::optional<Table>& table : session.read_all(files)) {
    if (!table) throw CLI::ValidationError("FILE", "the path is empty");
    tables.push_back(std::move(*table));
  }
  const Inspection inspection = inspect(tables, columns, session.control);
  if (session.settings.drafts_domain) {
    if (tables.size() > 1) fail("{} drafts the domain of one table; give one file", "domain"_option);
    write_files(std::array{OutputFile{out, draft_domain(tables[0], columns, session.control), true}});
    session.print(describe_inspection(tables, inspection) + "\n");
    return session.print(wrapped(fmt::format(
        "Wrote a draft of the domain to {}, readable by you only. Its bounds and levels come from the data. "
        "Replace them with what is publicly known, remove each \"from_data\": true, and pass the file to "
        "--schema.",
        out.string())));
  }
  if (!out.empty()) write_files(std::array{OutputFile{out, schema_json(inspection)}});
  session.print(describe_inspection(tables, inspection));
  session.print(
      out.empty()
          ? "\nTo change a type, write these with --out schema.json, edit it and pass it to --schema.\n"
          : fmt::format("\nWrote the schema to {}. Edit its types, and pass it to --schema.\n",
                        out.string()));
}

}  // namespace

void add_inspect_command(CLI::App& app, Session& session) {
  const auto files = std::make_shared<std::vector<std::string>>();
  add_command(app, session, Command::inspect,
              {"inspect", "Show what each column is taken for, and why",
               "Examples:\n  synthwatch inspect train.csv holdout.csv --categorical zip --out schema.json\n"
               "  synthwatch inspect patients.csv --domain --out public.json"},
              [files](Session& running) {
                run_inspect({files->begin(), files->end()}, running);
              })
      .add_option("FILE", *files, "Tables, typed together as an audit types its real ones")
      ->required()
      ->type_name("");
}

}  // namespace synthwatch
