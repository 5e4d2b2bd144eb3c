#pragma once

#include "model/finding_kinds.hpp"
#include "model/json_forms.hpp"
#include "synthwatch/result.hpp"

// The forms that an audit's JSON shares with the studies'.
namespace synthwatch {

inline void to_json(Json& json, Verdict verdict) {
  json = name_of(verdict);
}

/// An unknown verdict is never a pass.
inline void from_json(const Json& json, Verdict& verdict) {
  verdict = Verdict::inconclusive;
  for (const Verdict known : {Verdict::leak_found, Verdict::no_leak_found}) {
    if (json == name_of(known)) verdict = known;
  }
}

inline void to_json(Json& json, FindingKind kind) {
  json = name_of(kind);
}

inline void from_json(const Json& json, FindingKind& kind) {
  for (const FindingKind known : finding_kinds) {
    if (json == name_of(known)) kind = known;
  }
}

inline void to_json(Json& json, Mechanism mechanism) {
  json = name_of(mechanism);
}

inline void from_json(const Json& json, Mechanism& mechanism) {
  for (int known = 0; !name_of(Mechanism{known}).empty(); ++known) {
    if (json == name_of(Mechanism{known})) mechanism = Mechanism{known};
  }
}

SYNTHWATCH_JSON_FORM(Finding, kind, message, attacker, size, severity, people, p_value, columns, mechanism,
                     cause)
SYNTHWATCH_JSON_FORM(Remainder, size, auc)
SYNTHWATCH_JSON_FORM(WhatIfFigures, columns, as_it_is, without, coarsened, bands)
SYNTHWATCH_JSON_FORM(InputRecord, role, source, sha256, rows, persons, tables)
SYNTHWATCH_JSON_FORM(ColumnRecord, name, type, used, reason)
SYNTHWATCH_JSON_FORM(Threshold, name, value, set_by)
SYNTHWATCH_JSON_FORM(AuditRecord, version, seed, command, generator, inputs, columns, notes, thresholds,
                     about)

}  // namespace synthwatch
