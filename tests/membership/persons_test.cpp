#include <gmock/gmock.h>

#include "model/sizes.hpp"
#include "sections/membership/findings.hpp"
#include "synthwatch/audit.hpp"
#include "synthwatch/demo.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t clinic_patients = 150;
/// 3.5 standard errors of an AUC of 0.5, which are sqrt((1 / 150 + 1 / 150) / 12) each.
constexpr double person_auc_noise = 3.5 * 0.0334;
constexpr std::array person_attacks{"matching",
                                    "sequence_rank_closeness",
                                    "sequence_shared_values",
                                    "sequence_column_subsets",
                                    "profile_rank_closeness",
                                    "profile_gap_quantiles"};

MembershipFigures attack_clinic(const Table& release) {
  const AuditOptions options{.columns = {.by = "patient_id"}, .only = {"membership"}};
  return audit({simulate_clinic(clinic_patients, 1), release, simulate_clinic(clinic_patients, 2)}, options)
      .membership.figures.value();
}

TEST(PersonAttacks, AreAtChanceOnOtherPersons) {
  const MembershipFigures figures = attack_clinic(simulate_clinic(clinic_patients, 3));
  for (const char* name : person_attacks)
    EXPECT_NEAR(find_attack(figures, name)->auc.value, 0.5, person_auc_noise) << name;
}

TEST(PersonAttacks, FindDisguisedPersonsWhomTheirRowsDoNotShow) {
  const MembershipFigures figures = attack_clinic(disguise_clinic(simulate_clinic(clinic_patients, 1), 0));
  for (const char* name : person_attacks)
    EXPECT_GT(find_attack(figures, name)->auc.value, 0.5 + person_auc_noise) << name;
  EXPECT_GT(tpr_at_one_percent(*find_attack(figures, "matching")).value, 0.8);
  EXPECT_NEAR(find_attack(figures, "dcr")->auc.value, 0.5, person_auc_noise);
}

/// One attack that picks out these shares at 40%, 10% and 1% false alarms, each give or take 1%.
MeasuredAttacks picking_out(double wide, double middle, double narrow) {
  const auto around = [](double share) { return Estimate{share, std::max(0.0, share - 0.01), share + 0.01}; };
  return {{.attacks = {{"only", {AttackFigures{.auc = {0.56, 0.54, 0.58}}}}}, .headline = "only"},
          {{"only", {around(wide), around(middle), around(narrow)}}}};
}

TEST(MembershipSize, ALeakSpreadOverEverybodyCountsAndQuotesTheFigureThatShowsIt) {
  const Finding thin = membership_finding(picking_out(0.5, 0.13, 0.009), "only", 0);
  EXPECT_NEAR(thin.size.value().value, 0.1, 1e-9);
  EXPECT_FALSE(is_tolerated(thin.size, 0.05));
  EXPECT_THAT(thin.message,
              testing::HasSubstr("picks out 50% (49% to 51%) of the members while wrongly naming 40%"));
}

TEST(MembershipSize, ALeakOfAFewIsSizedAtFewFalseAlarms) {
  EXPECT_NEAR(membership_finding(picking_out(0.52, 0.28, 0.21), "only", 0).size.value().value, 0.2, 1e-9);
}

TEST(MembershipSize, AnAttackBelowChanceDoesNotShrinkTheLeakThatCouldBeMissed) {
  const Labels labels{tabulate(1000, [](std::size_t i) { return static_cast<std::uint8_t>(i % 2); }),
                      first_indices(1000)};
  const AttackFigures unlucky{.tpr_at_fpr = {{"0.01", {0, 0, 0.0108}}}};
  // Even with a known threshold, 5 hits in 500 leave Wilson's upper limit at 2.3%.
  EXPECT_GT(largest_missed_leak(unlucky, labels, 1), 0.013);
}

}  // namespace
}  // namespace synthwatch
