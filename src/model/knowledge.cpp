#include "synthwatch/knowledge.hpp"

namespace synthwatch {

// Stored reports hold these words, and are read by them.
std::string describe(Knowledge knowledge) {
  switch (knowledge) {
    case Knowledge::none:
      break;
    case Knowledge::release:
      return "the release alone";
    case Knowledge::reference:
      return "the release and a sample of the population";
    case Knowledge::candidates:
      return "the release and a list of candidates that includes the members";
    case Knowledge::labels:
      return "the release, a list of candidates, and who is a member for most of the others";
    case Knowledge::generator:
      return "the release, a sample of the population and the generator";
    case Knowledge::generator_alone:
      return "the release and the generator";
    case Knowledge::real_table:
      return "the release and the real table";
    case Knowledge::real_table_and_generator:
      return "the release, the real table and the generator";
    case Knowledge::one_row:
      return "the release and one member's real row";
    case Knowledge::one_row_and_generator:
      return "the release, one member's real row and the generator";
    case Knowledge::known_columns:
      return "the release and a person's known columns";
    case Knowledge::two_tables:
      return "the release and two tables with different columns of the same people";
  }
  return "";
}

}  // namespace synthwatch
