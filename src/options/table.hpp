#pragma once

#include "options/row.hpp"

// The one table of options. It makes the command's flags and help, Python's keywords and their stubs, the
// options in a job's file, and the checks of ranges. The help lists the rows in this order.
namespace synthwatch {

/// The field of `Settings` (settings.hpp) that holds an option.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FIELD(path)        \
  [](auto& all) -> auto& { \
    return all.path;       \
  }

// NOLINTEND(bugprone-macro-parentheses)

/// Calls `visit(row, field)` for each option.
template <class Visitor>
constexpr void option_table(const Visitor& visit) {
  std::string_view group;
  const auto add = [&](std::string_view name, auto field, Command commands, std::string_view help,
                       OptionRow row) {
    row.name = name;
    row.commands = commands;
    row.help = help;
    row.group = group;
    visit(row, field);
  };
  using enum Command;
  constexpr Command audits = audit | assess;
  constexpr Command attacks = audits | benchmark;
  constexpr Command scores = attacks | membership_scores;
  constexpr Command typing = scores | generate | inspect;
  constexpr Command declared = audit | generate;
  constexpr Range count{1};
  constexpr Range modest_count{1, 10'000};
  constexpr Range share{0, 1};
  constexpr Range positive{.excludes_low = true};
  // Memory and the neighbour search grow with k, and no published setting comes near this.
  constexpr Range neighbours{1, 1000};
  constexpr std::string_view methods = "smote|simulant|avatar|aim";
  // The noise is sampled in whole numbers, which limits how large or small it can be.
  constexpr Range budget{0.001, 1000};
  constexpr Range small_chance{1e-30, 0.1};
  const auto input = [](std::string_view in_python, bool is_required = false) {
    return OptionRow{
        .value = "FILE", .is_required = is_required, .effect = Effect::input, .in_python = in_python};
  };
  const auto output = [](std::string_view value, std::string_view in_python, bool is_required = false) {
    return OptionRow{
        .value = value, .is_required = is_required, .effect = Effect::none, .in_python = in_python};
  };

  group = "Options";
  add("train", FIELD(files.train), audit,
      "The real rows that the generator saw: a file, or a folder of linked tables", input("`train=`", true));
  add("synthetic", FIELD(files.synthetic), audit, "The release", input("`synthetic=`", true));
  add("holdout", FIELD(files.holdout), audit, "Real rows that it never saw; needed to clear a release",
      input("`holdout=`"));
  add("reference", FIELD(files.reference), audit,
      "More unseen rows, for the attacker (default: from the holdout)", input("`reference=`"));
  add("real", FIELD(files.real), assess | generate | split, "The real table, or a folder of linked ones",
      input("`real`", true));
  add("out", FIELD(files.out), audit, "Write report.json and report.html here",
      output("DIR", "`report.save()`"));
  add("out", FIELD(files.out), assess | benchmark, "Write the results here, and resume from here",
      output("DIR", "`out=`"));
  add("out", FIELD(files.out), generate, "Write the release here, as CSV",
      output("FILE", "the result", true));
  add("out", FIELD(files.out), split,
      "Write train.csv and holdout.csv here, or the folders train and holdout",
      output("DIR", "the result", true));
  add("out", FIELD(files.out), inspect, "Write the types here, as a schema", output("FILE", "the result"));
  add("out", FIELD(files.out), demo, "Write the tables and the reports here", output("DIR", "the result"));
  add("out", FIELD(files.out), report, "Write report.json and report.html here",
      output("DIR", "`report.save()`", true));
  add("about", FIELD(files.about), audits | report,
      "Texts for the page to sign: a JSON object of title, author, date, recipient, purpose and generator",
      output("FILE", "`about=`"));
  add("domain", FIELD(drafts_domain), inspect,
      "Add a draft of the bounds and levels that AIM needs; it holds real values",
      {.needs = "out", .effect = Effect::none});
  add("release", FIELD(files.release), assess,
      "Run the best setting on all the rows, check that file, and write it here if it passes",
      output("FILE", "`release=`"));
  add("records", FIELD(files.records), audit, "Write each target's scores here, readable by you only",
      output("FILE", "`report.records`"));
  add("links", FIELD(files.links), audit, "The seed of each release row, for linkage",
      {.value = "FILE|row-order", .effect = Effect::input, .in_python = "`links=`"});
  add("links", FIELD(files.links), generate, "Write each row's seed here, readable by you only",
      output("FILE", "`links=True`"));
  add("rows", FIELD(generate.rows), generate, "Rows to make (default: one for each real row)",
      {.range = count});
  add("balance", FIELD(generate.balance), generate, "Make only the rows that even out the target's classes",
      {});

  add("method", FIELD(grid.methods), assess,
      "Of smote, simulant, avatar and aim (default: the first three, unless a command is given)",
      {.value = "M,...", .choices = methods});
  add("k", FIELD(grid.ks), assess, "The numbers of neighbours to try (default: 5,20,50)",
      {.value = "K,...", .range = neighbours});
  add("components", FIELD(grid.components), assess,
      "Dimensions of Avatar and Simulant (default: half the columns)", {.value = "C", .range = count});
  add("epsilon", FIELD(grid.epsilons), assess, "AIM: the privacy budgets to try",
      {.value = "E,...", .range = budget, .needs = "method"});
  add("delta", FIELD(grid.delta), assess, "AIM: the guarantee's delta (default: 1e-9)",
      {.value = "D", .range = small_chance, .needs = "epsilon"});
  add("command", FIELD(outside.commands), assess,
      "A generator of yours, run without a shell: {train}, {out}, {rows} and {seed} are filled in. Repeat it "
      "to "
      "compare several",
      {.value = "CMD", .is_repeated = true, .in_python = "`generator=`"});
  add("name", FIELD(outside.names), assess, "What the report calls the command. Give one for each",
      {.value = "NAME", .is_repeated = true, .needs = "command", .in_python = "the keys of `generator=`"});
  add("timeout", FIELD(outside.timeout_seconds), assess,
      "Stop a run of the command after this long (default: an hour)",
      {.value = "SECONDS", .range = positive, .needs = "command", .in_python = "the time limit"});
  add("shadow", FIELD(assess.outside_shadow_runs), assess,
      "Let the command supply the shadow runs of each audit too", {.needs = "command"});
  add("repeats", FIELD(assess.repeats), assess, "Splits on which to audit each setting",
      {.range = {1, 1000}});
  add("holdout_share", FIELD(assess.holdout_share), assess | split, "The share of the persons to hold out",
      {.value = "SHARE", .range = {0, 1, true, true}});

  add("only", FIELD(audit.only), audits, "Run only these sections", {.value = "SECTIONS"});
  add("attacks", FIELD(audit.attacks), audits, "The membership attacks to run, or `all` to add the slow ones",
      {.value = "NAMES"});
  add("attacks", FIELD(audit.attacks), benchmark, "The membership attacks to run (default: all)",
      {.value = "NAMES"});
  add("targets", FIELD(audit.targets), attacks, "Rows of each side to attack",
      {.value = "N|all", .range = count, .takes_all = true});
  add("tolerate", FIELD(audit.tolerate), audits,
      "Let a leak pass if it concerns at most this share of the members",
      {.value = "SHARE", .range = {0, 1, false, true}, .example = "0.01 for 1% of the members"});
  add("known", FIELD(audit.known), audits,
      "What the attacker knows of a person (default: all but the secret)", {.value = "COLS"});
  add("secret", FIELD(audit.secret), audits,
      "What the attacker wants to infer (default: each column in turn)", {.value = "COLS"});
  add("population", FIELD(audit.population), audits,
      "How many people the real table was drawn from; adds the risk when members are that rare",
      {.range = count});
  add("target", FIELD(audit.target), audits, "The outcome to predict, for utility", {.value = "COLUMN"});
  add("claimed_epsilon", FIELD(audit.claimed_epsilon), audits, "Test this differential privacy claim",
      {.value = "E"});
  add("claimed_delta", FIELD(audit.claimed_delta), audits, "The claim's delta",
      {.value = "D", .range = share, .needs = "claimed_epsilon"});
  add("claimed_unit", FIELD(audit.claimed_unit), audits, "What the claim protects (default: person)",
      {.choices = "person|row", .needs = "claimed_epsilon"});
  add("game_runs", FIELD(assess.game_runs), assess, "Runs of each generator that test the claim",
      {.range = {40, 100'000}, .needs = "claimed_epsilon"});

  group = "Generator";
  add("method", FIELD(generator.method), audit, "The generator", {.choices = methods});
  add("method", FIELD(generator.method), generate, "The generator",
      {.choices = methods, .is_required = true});
  add("k", FIELD(generator.k), declared, "Neighbours of each seed (default: 20 for Avatar, else 5)",
      {.value = "K", .range = neighbours, .needs = "method"});
  add("components", FIELD(generator.components), declared,
      "Avatar, Simulant: dimensions in which to find neighbours (default: half the columns)",
      {.value = "C", .range = count, .needs = "method"});
  add("within", FIELD(generator.within), audit, "Neighbours share the seed's class in this column",
      {.value = "COLUMN", .needs = "method"});
  add("target", FIELD(generator.within), generate, "Neighbours share the seed's class in this column",
      {.value = "COLUMN"});
  add("with_replacement", FIELD(generator.with_replacement), declared,
      "Seeds are drawn at random, as in imbalanced-learn", {.needs = "method"});
  add("unscaled", FIELD(generator.unscaled), declared,
      "SMOTE: columns are not scaled, as in imbalanced-learn", {.needs = "method"});
  add("round_integers", FIELD(generator.round_integers), declared,
      "Avatar: whole numbers are rounded, not truncated", {.needs = "method"});
  add("noise", FIELD(generator.noise), declared, "Simulant: relative noise on numbers",
      {.value = "SHARE", .range = share, .needs = "method"});
  add("correlation", FIELD(generator.correlation), declared,
      "Simulant: columns correlated above this share a donor",
      {.value = "R", .range = share, .needs = "method"});
  add("group", FIELD(generator.groups), declared, "Simulant: columns that share a donor; may be repeated",
      {.value = "COLS", .is_repeated = true, .needs = "method", .keyword = "groups"});
  add("drop_outliers", FIELD(generator.drop_outliers), declared,
      "Simulant: the most isolated 5% of rows are not seeds", {.needs = "method"});
  add("epsilon", FIELD(generator.epsilon), declared, "AIM: the privacy budget; smaller is more private",
      {.value = "E", .range = budget, .needs = "method"});
  add("delta", FIELD(generator.delta), declared, "AIM: the guarantee's delta (default: 1e-9)",
      {.value = "D", .range = small_chance, .needs = "epsilon"});

  group = "Attack parameters";
  add("shadow_runs", FIELD(audit.shadow_runs), audits,
      "Runs of the generator that shadow_ensemble learns from", {.range = count});
  add("gen_lra_k", FIELD(audit.parameters.gen_lra_k), scores, "Release rows that gen_lra sums over",
      {.range = modest_count});
  add("bandwidth", FIELD(audit.parameters.bandwidth), scores, "Multiplies Silverman's bandwidth",
      {.range = {1e-6, 1e6}});
  add("dpi_k", FIELD(audit.parameters.dpi_k), scores, "Neighbours that dpi counts", {.range = modest_count});
  add("monte_carlo_quantile", FIELD(audit.parameters.monte_carlo_quantile), scores,
      "Sets monte_carlo's radius", {.range = share});
  add("radius", FIELD(audit.parameters.radius), scores, "local_neighborhood's radius", {.range = positive});
  add("trees", FIELD(audit.parameters.trees), scores, "Trees in classifier's forest",
      {.range = modest_count});
  add("epochs", FIELD(audit.parameters.epochs), scores, "Passes of logan and of a flow over their rows",
      {.range = modest_count});
  add("density", FIELD(audit.parameters.density), scores,
      "The density estimate of gen_lra and domias (default: kde)", {.choices = "kde|flow"});

  group = "Tables";
  add("by", FIELD(audit.columns.by), typing | split,
      "The column that names the person, where one has several rows", {.value = "COLUMN"});
  add("encoding", FIELD(reading.encoding), typing | split, "The files' text encoding (default: UTF-8)",
      {.value = "NAME", .effect = Effect::input});
  add("categorical", FIELD(audit.columns.categorical), typing, "Columns to treat as categories",
      {.value = "COLS"});
  add("numeric", FIELD(audit.columns.numeric), typing, "Columns to treat as numbers", {.value = "COLS"});
  add("ignore", FIELD(audit.columns.ignore), typing | split,
      "Columns to leave out, and lookup tables that are about nobody", {.value = "COLS"});
  add("schema", FIELD(audit.columns.schema), typing | split,
      "Column types, links and AIM's public domain: a file from `inspect`, or SDV's metadata",
      {.value = "FILE"});
  add("date_order", FIELD(audit.columns.date_order), typing, "How to read a date like 01/02/2024",
      {.choices = "dmy|mdy"});

  group = "Running";
  add("seed", FIELD(audit.seed), scores | split, "The seed of every random choice", {});
  add("seed", FIELD(generate.seed), generate,
      "Repeats a run; keep it secret. It voids AIM's guarantee (default: from the operating system)", {});
  add("threads", FIELD(threads), typing | split | demo, "Threads to use (default: every core)",
      {.range = count, .effect = Effect::none});
  add("quiet", FIELD(quiet), typing | split | demo | report, "Print errors only", {.effect = Effect::none});
}

#undef FIELD

}  // namespace synthwatch
