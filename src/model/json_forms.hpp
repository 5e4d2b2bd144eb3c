#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "synthwatch/estimate.hpp"
#include "synthwatch/knowledge.hpp"
#include "synthwatch/unit.hpp"

// How the building blocks of results look in JSON. It is slow to compile: include it only where JSON is made.
namespace synthwatch {

using Json = nlohmann::ordered_json;

/// Defines a struct's JSON form, both ways, with its fields' names as the keys. A key that an earlier release
/// did not write keeps its default.
#define SYNTHWATCH_JSON_FORM(Type, ...)                                                           \
  inline void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {                       \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))                      \
  }                                                                                               \
  inline void from_json(const Json& json, Type& value) { /* NOLINT(bugprone-macro-parentheses) */ \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(SYNTHWATCH_JSON_READ, __VA_ARGS__))                  \
  }
#define SYNTHWATCH_JSON_READ(field) read_key(json, #field, value.field);

template <class Value>
void read_key(const Json& json, const char* key, Value& value) {
  if (json.contains(key)) json.at(key).get_to(value);
}

SYNTHWATCH_JSON_FORM(Estimate, value, low, high)

NLOHMANN_JSON_SERIALIZE_ENUM(Unit, {{Unit::person, "person"}, {Unit::row, "row"}})

inline void to_json(Json& json, Knowledge knowledge) {
  json = describe(knowledge);
}

inline void from_json(const Json& json, Knowledge& knowledge) {
  for (int known = 1; !describe(Knowledge{known}).empty(); ++known) {
    if (json == describe(Knowledge{known})) knowledge = Knowledge{known};
  }
}

template <class Figures>
void to_json(Json& json, const Section<Figures>& section) {
  json = section.figures ? Json(*section.figures) : Json{{"not_assessed", section.not_assessed}};
}

template <class Figures>
void from_json(const Json& json, Section<Figures>& section) {
  read_key(json, "not_assessed", section.not_assessed);
  if (!json.contains("not_assessed")) section.figures = json.get<Figures>();
}

}  // namespace synthwatch

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(synthwatch::Json& json, const std::optional<Value>& value) {
    json = value ? synthwatch::Json(*value) : synthwatch::Json();
  }
  static void from_json(const synthwatch::Json& json, std::optional<Value>& value) {
    if (!json.is_null()) value = json.get<Value>();
  }
};

template <class Value>
struct nlohmann::adl_serializer<synthwatch::Named<Value>> {
  static void to_json(synthwatch::Json& json, const synthwatch::Named<Value>& values) {
    json = synthwatch::Json::object();
    for (const auto& [name, value] : values) json[name] = value;
  }
  static void from_json(const synthwatch::Json& json, synthwatch::Named<Value>& values) {
    for (const auto& item : json.items()) values.emplace_back(item.key(), item.value().template get<Value>());
  }
};
