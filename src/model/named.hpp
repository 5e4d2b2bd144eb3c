#pragma once

#include <stdexcept>
#include <string_view>

#include "synthwatch/estimate.hpp"

namespace synthwatch {

/// Null if there is none of that name.
template <class Value>
const Value* find_named(const Named<Value>& values, std::string_view name) {
  for (const auto& [known, value] : values) {
    if (known == name) return &value;
  }
  return nullptr;
}

template <class Value>
const Value& value_named(const Named<Value>& values, std::string_view name) {
  const Value* found = find_named(values, name);
  return found != nullptr ? *found : throw std::out_of_range("the result lacks " + std::string(name));
}

}  // namespace synthwatch
