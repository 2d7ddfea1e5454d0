#pragma once

#include <concepts>
#include <memory>

namespace xlogistic::detail {

/// A borrowed callable: crosses a non-template boundary without allocating.
template <class Result, class... Arguments>
class Borrowed {
 public:
  template <std::invocable<Arguments...> Function>
    requires(!std::same_as<Function, Borrowed>)
  Borrowed(const Function& function)
      : function_(std::addressof(function)), call_([](const void* erased, Arguments... arguments) {
          return static_cast<Result>((*static_cast<const Function*>(erased))(arguments...));
        }) {}

  Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

 private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

template <class... Arguments>
using Callback = Borrowed<void, Arguments...>;

}  // namespace xlogistic::detail
