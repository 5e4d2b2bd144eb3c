#include "model/finding_kinds.hpp"
#include "model/mechanisms.hpp"

namespace synthwatch {

std::string name_of(Verdict verdict) {
  return verdict == Verdict::leak_found      ? "leak_found"
         : verdict == Verdict::no_leak_found ? "no_leak_found"
                                             : "inconclusive";
}

std::string name_of(Unit unit) {
  return unit == Unit::person ? "person" : "row";
}

std::string name_of(FindingKind kind) {
  return std::string(traits_of(kind).name);
}

std::string name_of(Mechanism mechanism) {
  return std::string(traits_of(mechanism).name);
}

}  // namespace synthwatch
