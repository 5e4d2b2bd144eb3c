#include "model/holdings.hpp"

namespace synthwatch {
namespace {

std::string holdings_with_release_only(FindingKind kind) {
  switch (kind) {
    case FindingKind::singling_out:
    case FindingKind::identifiers:
      return "the release and no real record";
    case FindingKind::copies:
    case FindingKind::values:
      return "the release and enough of a person's record to recognise it";
    case FindingKind::row_order:
      return "the release and a person's place in the real table";
    default:
      return "the release and the person's whole record";
  }
}

}  // namespace

std::string holdings_of(Knowledge knowledge, FindingKind kind) {
  // It seeks nobody in particular.
  if (kind == FindingKind::reconstruction)
    return knowledge == Knowledge::release ? "the release and no real record" : describe(knowledge);
  switch (knowledge) {
    case Knowledge::release:
      return holdings_with_release_only(kind);
    case Knowledge::reference:
      return "the release, the person's whole record and a sample of the population";
    case Knowledge::candidates:
      return "the release and the whole records of a list of people that includes all who were in the table";
    case Knowledge::labels:
      return "the release and the whole records of a list of people, and knows for most of the others "
             "whether "
             "they were in the table";
    case Knowledge::generator:
      return "the release, the person's whole record, a sample of the population and the generator";
    case Knowledge::generator_alone:
      return "the release, the person's whole record and the generator";
    case Knowledge::known_columns:
      return "the release and part of the person's record";
    default:
      return describe(knowledge);
  }
}

}  // namespace synthwatch
