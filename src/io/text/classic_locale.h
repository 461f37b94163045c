#pragma once

#include <clocale>

namespace weir {

/// While it lasts, the C library ignores on this thread whatever locale the process has. A host
/// program may have set one, as the JVM does, and no result may depend on it.
class ClassicLocale {
 public:
  ClassicLocale() : outer_(uselocale(classic())) {}
  ClassicLocale(const ClassicLocale&) = delete;
  ClassicLocale& operator=(const ClassicLocale&) = delete;
  ~ClassicLocale() { uselocale(outer_); }

 private:
  static locale_t classic() {
    static auto* const locale = newlocale(LC_ALL_MASK, "C", nullptr);
    return locale;
  }

  locale_t outer_;
};

}  // namespace weir
