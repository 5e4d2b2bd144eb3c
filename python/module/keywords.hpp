#pragma once

#include "module/bindings.hpp"
#include "options/settings.hpp"

// A call's arguments: the user's keywords, which the options table reads, and the tools that the package
// adds.
namespace synthwatch::python {

/// Throws for a keyword that the command lacks, a wrong type or a value out of range.
Settings settings_from(const nb::dict& keywords, Command command);

/// The entry of that name, or an empty value.
template <class Value>
Value tool_named(const nb::dict& tools, const char* name) {
  return tools.contains(name) ? nb::cast<Value>(tools[name]) : Value();
}

Named<CustomAttack> custom_attacks_in(const nb::dict& tools);
Named<OutsideGenerator> generators_in(const nb::dict& tools);

}  // namespace synthwatch::python
