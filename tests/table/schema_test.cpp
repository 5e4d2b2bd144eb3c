#include "table/schema.hpp"

#include <fmt/format.h>

#include "synthwatch/inspect.hpp"
#include "table/tables.hpp"

namespace synthwatch::table_tests {
namespace {

class Schemas : public InFolder {
 protected:
  const Table table = csv(lines("id,zip,grade,day,mail", 40, [](std::size_t i) {
    return fmt::format("{},{},{},0{}/02/2024,m{}", i, 1000 + 7 * (i % 20), i % 3, 1 + i % 9, i % 4);
  }));
};

TEST_F(Schemas, WhatInspectWritesIsReadBack) {
  const ColumnOptions options{
      .categorical = {"zip"}, .numeric = {"grade"}, .ignore = {"mail"}, .date_order = "mdy"};
  const Inspection inspection = inspect({&table, 1}, options);
  EXPECT_EQ(inspection.columns[1].distinct, 20);
  const Dataset dataset = aligned({table}, {.schema = save("schema.json", schema_json(inspection))});
  EXPECT_THAT(types_of(dataset), ElementsAre("identifier", "category", "number", "date", "ignored"));
  EXPECT_TRUE(same_cells(dataset.tables[0].features, aligned({table}, options).tables[0].features));
}

TEST_F(Schemas, SdvMetadataIsReadInBothItsFormsAndOptionsOverrideIt) {
  const std::string single = R"({"primary_key": "id", "columns": {"id": {"sdtype": "id"},
      "ZIP": {"sdtype": "categorical"}, "grade": {"sdtype": "numerical"}, "mail": {"sdtype": "email", "pii": true},
      "day": {"sdtype": "datetime", "datetime_format": "%d/%m/%Y"}, "gone": {"sdtype": "boolean"}}})";
  for (const std::string& json :
       {single, R"({"METADATA_SPEC_VERSION": "V1", "tables": {"t": )" + single + "}}"}) {
    const Dataset dataset = aligned({table}, {.numeric = {"zip"}, .schema = save("sdv.json", json)});
    EXPECT_THAT(types_of(dataset), ElementsAre("identifier", "number", "number", "date", "text"));
    EXPECT_EQ(dataset.tables[0].features(0, 2), 19754);
    EXPECT_THAT(dataset.notes, ElementsAre(HasSubstr("'gone'")));
  }
}

TEST_F(Schemas, SdvsPlacesAreTypedByTheirValues) {
  const std::string json =
      R"({"columns": {"zip": {"sdtype": "postcode"}, "grade": {"sdtype": "latitude", "pii": true},
      "mail": {"sdtype": "city"}, "day": {"sdtype": "last_name"}}})";
  EXPECT_THAT(types_of(aligned({table}, {.schema = save("sdv.json", json)})),
              ElementsAre("identifier", "number", "code", "text", "category"));
}

TEST_F(Schemas, OneOfSeveralTablesIsPickedByName) {
  const auto path =
      save("schema.json", R"({"tables": {"people": {"columns": {"zip": {"sdtype": "categorical"}}},
      "Visits": {"columns": {"zip": {"type": "ignored"}}}}})");
  const auto zip_in = [&](const char* name) {
    return types_of(aligned({table}, {.schema = path, .date_order = "dmy", .table = name}))[1];
  };
  EXPECT_EQ(zip_in("people"), "category");
  EXPECT_EQ(zip_in("visits"), "ignored");
  EXPECT_EQ(zip_in("drugs"), "number");
}

TEST_F(Schemas, ABadSchemaOrOptionIsRefusedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{", "not valid JSON"},
      {"[1]", "neither"},
      {R"({"columns": [1]})", "neither"},
      {R"({"format": 2, "columns": {}})", "format 1"},
      {R"({"columns": {"id": {"type": "float"}}})", "needs a \"type\""},
      {R"({"tables": {"a": {}, "b": {}}})", "one table"},
      {std::string(100'000, '['), "too many entries"}};
  for (const auto& bad : cases)
    EXPECT_THAT(refusal([&] { parse_schema(bad.first, "s.json"); }), HasSubstr(bad.second));
  EXPECT_THAT(refusal([&] { aligned({table}, {.schema = folder / "none"}); }), HasSubstr("cannot read"));
  EXPECT_THAT(refusal([&] { aligned({table}, {.ignore = {"nope"}}); }), HasSubstr("--ignore names 'nope'"));
  EXPECT_THAT(refusal([&] { aligned({table}, {.numeric = {"id"}, .ignore = {"ID"}}); }), HasSubstr("both"));
}

}  // namespace
}  // namespace synthwatch::table_tests
