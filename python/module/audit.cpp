#include "base/sequences.hpp"
#include "io/delimited.hpp"
#include "io/folders.hpp"
#include "io/output.hpp"
#include "module/keywords.hpp"
#include "module/results.hpp"
#include "report/about.hpp"
#include "synthwatch/demo.hpp"
#include "synthwatch/report.hpp"
#include "synthwatch/split.hpp"

namespace synthwatch::python {
namespace {

std::optional<Table> taken(Table* table) {
  return table == nullptr ? std::nullopt : std::optional(std::move(*table));
}

AuditResult run_audit(Table& train, Table& synthetic, Table* holdout, Table* reference, Table* links,
                      const nb::dict& keywords, const nb::dict& tools, Monitor& monitor) {
  AuditOptions options = audit_options(settings_from(keywords, Command::audit));
  options.command = tool_named<std::string>(tools, "call");
  options.about = tool_named<Named<std::string>>(tools, "about");
  options.links_in_row_order = tool_named<bool>(tools, "links_in_row_order");
  options.custom_attacks = custom_attacks_in(tools);
  for (auto& named : generators_in(tools)) options.shadow_generator = std::move(named.second);
  return without_gil([&] {
    return audit({std::move(train), std::move(synthetic), taken(holdout), taken(reference), taken(links)},
                 options, monitor.control());
  });
}

ArrayOut<double> run_attack(const std::string& attack, const Table& targets, const Table& synthetic,
                            Table* reference, const nb::dict& keywords, Monitor& monitor) {
  const AuditOptions options = audit_options(settings_from(keywords, Command::membership_scores));
  return to_array(without_gil([&] {
    return membership_scores(attack, targets, synthetic, taken(reference), options, monitor.control());
  }));
}

Generated run_generate(const Table& real, const nb::dict& keywords, Monitor& monitor) {
  const GenerateOptions options = generate_options(settings_from(keywords, Command::generate));
  return without_gil([&] { return generate(real, options, monitor.control()); });
}

/// Each table of each part gets a last column with its rows' places in the real one, counted from 0.
Split run_split(Table& real, const nb::dict& keywords) {
  const SplitOptions options = split_options(settings_from(keywords, Command::split));
  const nb::gil_scoped_release released;
  for (Table& table : real.linked.empty() ? std::span(&real, 1) : std::span(real.linked)) {
    table.columns.push_back(number_column("(place in the table)", tabulate(table.rows(), [](std::size_t row) {
                                            return static_cast<double>(row);
                                          })));
  }
  return split(real, options);
}

void save_report(const AuditResult& result, const std::optional<std::filesystem::path>& folder,
                 const std::optional<std::filesystem::path>& records) {
  std::vector<std::filesystem::path> inputs;
  for (const InputRecord& input : result.record.inputs) {
    if (!input.sha256.empty() || !input.tables.empty()) inputs.emplace_back(input.source);
  }
  check_outputs(report_paths(folder.value_or(""), records.value_or("")), files_in(inputs));
  save(result, folder.value_or(""), records.value_or(""));
}

}  // namespace

void bind_audit(nb::module_& module) {
  bind_result(module, "AuditResult", audit_from_json)
      .def("save", save_report)
      .def("has_records", [](const AuditResult& result) { return !result.records.row.empty(); })
      .def("records",
           [](const AuditResult& result) { return read_delimited(to_csv(result.records), "records"); });
  nb::class_<Generated>(module, "Generated")
      .def_ro("table", &Generated::table)
      .def_ro("links", &Generated::links)
      .def_ro("notes", &Generated::notes)
      .def_ro("guarantee", &Generated::guarantee);

  nb::class_<Split>(module, "Split")
      .def_ro("train", &Split::train)
      .def_ro("holdout", &Split::holdout)
      .def_ro("warnings", &Split::warnings);

  using nb::arg;
  module.def("audit", run_audit, arg(), arg(), arg().none(), arg().none(), arg().none(), arg(), arg(), arg());
  module.def("membership_scores", run_attack, arg(), arg(), arg(), arg().none(), arg(), arg());
  module.def("generate", run_generate);
  module.def("split", run_split);
  module.def("read_about", read_about);
  module.def("about_from_json", [](const std::string& text) { return about_from_json(text, "`about=`"); });
  module.def("attack_names", attack_names);
  module.def("simulate_clinic", simulate_clinic);
  module.def("simulate_trial", simulate_trial);
}

}  // namespace synthwatch::python
