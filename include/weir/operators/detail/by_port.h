#pragma once

#include <cstddef>
#include <type_traits>

namespace weir::detail {

/// Stands between `Self` and its `Operator`, and calls `Self::take<Port>(tuple)` for each input,
/// whether or not ports have the same type.
template <class Self, class Base, std::size_t Port, class... Tuples>
class ByPort : public Base {
 protected:
  using Base::Base;
};

template <class Self, class Base, std::size_t Port, class T, class... Rest>
class ByPort<Self, Base, Port, T, Rest...> : public ByPort<Self, Base, Port + 1, Rest...> {
  using Next = ByPort<Self, Base, Port + 1, Rest...>;

 public:
  using Next::process;
  void process(const T& tuple, [[maybe_unused]] std::size_t port) override {
    if constexpr ((std::is_same_v<T, Rest> || ...)) {
      if (port != Port) return Next::process(tuple, port);
    }
    static_cast<Self&>(*this).template take<Port>(tuple);
  }

 protected:
  using Next::Next;
};

}  // namespace weir::detail
