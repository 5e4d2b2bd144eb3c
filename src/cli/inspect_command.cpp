#include <fmt/core.h>

#include "base/wording.hpp"
#include "cli/session.hpp"
#include "io/output.hpp"
#include "synthwatch/inspect.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

struct InspectArguments {
  std::vector<std::filesystem::path> files;
  std::filesystem::path out;
  ColumnOptions columns;
};

std::string describe_inspection(std::span<const Table> tables, const Inspection& inspection) {
  std::string text;
  for (const Table& table : tables) {
    text += fmt::format("{}: {}, {}\n", table.source, counted(table.rows(), "row"),
                        counted(table.columns.size(), "column"));
  }
  std::size_t width = 6;
  for (const InspectedColumn& column : inspection.columns) {
    width = std::max(width, std::min<std::size_t>(column.record.name.size(), 40));
  }
  const auto add_line = [&](std::string_view name, const auto&... cells) {
    text += fmt::format("{:{}}", printable_name(name), width);
    text += fmt::format("  {:10}  {:4}  {:>9}  {:>9}  {}\n", cells...);
  };
  text += '\n';
  add_line("Column", "Type", "Used", "Distinct", "Gaps", "Why");
  for (const InspectedColumn& column : inspection.columns) {
    const ColumnRecord& record = column.record;
    const auto count = [&](std::size_t cells) {
      return record.type == "ignored" ? "" : whole(static_cast<double>(cells));
    };
    add_line(record.name, record.type, record.used ? "yes" : "no", count(column.distinct),
             count(column.missing_cells), record.reason);
  }
  if (!inspection.notes.empty()) text += '\n';
  for (const std::string& note : inspection.notes) text += fmt::format("Note: {}\n", note);
  return text;
}

void run_inspect(const InspectArguments& arguments, Session& session) {
  if (!arguments.out.empty()) {
    std::vector<std::filesystem::path> inputs = arguments.files;
    if (!arguments.columns.schema.empty()) inputs.push_back(arguments.columns.schema);
    check_outputs({&arguments.out, 1}, inputs);
  }
  std::vector<Table> tables;
  for (std::optional<Table>& table : session.read_all(arguments.files)) {
    if (!table) throw CLI::ValidationError("FILE", "the path is empty");
    tables.push_back(std::move(*table));
  }
  const Inspection inspection = inspect(tables, arguments.columns, session.control);
  if (!arguments.out.empty()) write_files(std::array{OutputFile{arguments.out, schema_json(inspection)}});
  session.print(describe_inspection(tables, inspection));
  session.print(
      arguments.out.empty()
          ? "\nTo change a type, write these with --out schema.json, edit it and pass it to --schema.\n"
          : fmt::format("\nWrote the schema to {}. Edit its types, and pass it to --schema.\n",
                        arguments.out.string()));
}

}  // namespace

void add_inspect_command(CLI::App& app, Session& session) {
  CLI::App& command = *app.add_subcommand("inspect", "Show what each column is taken for, and why");
  const auto arguments = std::make_shared<InspectArguments>();
  command.add_option("FILE", arguments->files, "Tables, typed together as an audit types its real ones")
      ->required()
      ->type_name("");
  add_path_option(command, "--out", arguments->out, "Write the types here, as a schema for --schema");
  add_table_options(command, session, arguments->columns);
  add_run_options(command, session);
  command.footer("Example:\n  synthwatch inspect train.csv holdout.csv --categorical zip --out schema.json");
  command.callback([&session, arguments] { run_inspect(*arguments, session); });
}

}  // namespace synthwatch
