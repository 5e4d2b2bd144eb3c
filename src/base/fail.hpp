#pragma once

#include <fmt/format.h>

#include <utility>

#include "synthwatch/error.hpp"

namespace synthwatch {

/// Throws `Error` with a formatted message.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw Error(fmt::format(message, std::forward<Arguments>(arguments)...));
}

}  // namespace synthwatch
