#pragma once

namespace synthwatch {

/// What is counted, or what a guarantee protects. A person may have many rows.
enum class Unit { person, row };

}  // namespace synthwatch
