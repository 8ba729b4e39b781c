// What the advisor's command-line programs share.
#pragma once

#include <charconv>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace alix {

using Arguments = std::vector<std::string>;

inline uint64_t whole_number(const std::string& text) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0') {
    throw std::runtime_error("\"" + text + "\" is not a whole number");
  }
  return number;
}

// Gives the exit status. Empty arguments count, so that make can pass a variable that is not set.
template <typename Body>
int run_program(const Arguments& command, size_t arity, const char* usage, Body body) {
  try {
    if (command.size() != arity + 1) throw std::runtime_error(std::string("expected ") + usage);
    body(Arguments(command.begin() + 1, command.end()));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << command[0] << ": " << error.what() << '\n';
    return 1;
  }
}

}  // namespace alix
