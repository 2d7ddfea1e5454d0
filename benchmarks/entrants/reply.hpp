#pragma once

#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// The line of JSON that an entrant prints for the race to read.
class Reply {
 public:
  Reply() { fields_.precision(17); }

  Reply& add(std::string_view name, double value) {
    field(name) << value;
    return *this;
  }

  Reply& add(std::string_view name, std::string_view text) {
    field(name) << std::quoted(text);
    return *this;
  }

  Reply& add(std::string_view name, const std::vector<double>& values) {
    field(name) << '[';
    for (const double& value : values) fields_ << (&value == values.data() ? "" : ", ") << value;
    fields_ << ']';
    return *this;
  }

  void print() const { std::cout << '{' << fields_.str() << "}\n"; }

 private:
  std::ostream& field(std::string_view name) {
    return fields_ << (fields_.tellp() > 0 ? ", " : "") << std::quoted(name) << ": ";
  }

  std::ostringstream fields_;
};

}  // namespace bench
