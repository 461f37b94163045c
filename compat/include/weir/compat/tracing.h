#pragma once

// Trace and log lines, and the messages of a toolkit's bundles.

#include <ostream>
#include <sstream>
#include <string>
#include <vector>

#include "weir/compat/primitives.h"
#include "weir/spl/detail/context.h"

// The numbers are those of `weir::spl::Level`.
// NOLINTBEGIN(modernize-macro-to-enum)
#define L_OFF 0
#define L_ERROR 1
#define L_WARN 2
#define L_INFO 3
#define L_DEBUG 4
#define L_TRACE 5
// NOLINTEND(modernize-macro-to-enum)

#define SPL_OPER_DBG "#splapptrc,spl_operator"
#define SPL_FUNC_DBG "#splapptrc,spl_function"
#define SPL_APP_DBG "#splapptrc,spl_app"
#define SPL_DATA_DBG "#splapptrc,spl_data"
#define SPL_METRIC_DBG "#splapptrc,spl_metric"
#define SPL_PE_DBG "#splapptrc,spl_pe"
#define SPL_TYPE_DBG "#splapptrc,spl_type"
#define SPL_WINDOW_DBG "#splapptrc,spl_window"

namespace weir::compat {

/// The operator that runs on this thread. On a thread that Weir did not start, one for the job.
spl::Context& context();

/// Makes it so for a while.
class InContext {
 public:
  explicit InContext(spl::Context& cx);
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;
  ~InContext();

 private:
  spl::Context* outer_;
};

bool isTraced(int level);
bool isLogged(int level);
void writeLine(int level, const std::string& text, const std::string& aspect);

}  // namespace weir::compat

// NOLINTBEGIN(bugprone-macro-parentheses): the text is a chain of <<
#define WEIR_COMPAT_LINE(isWanted, level, text, aspect)         \
  do {                                                          \
    if (::weir::compat::isWanted(level)) {                      \
      ::weir::compat::TextStream weirText;                      \
      weirText << text;                                         \
      ::weir::compat::writeLine(level, weirText.str(), aspect); \
    }                                                           \
  } while (false)
// NOLINTEND(bugprone-macro-parentheses)

#define SPLAPPTRC(level, text, aspect) WEIR_COMPAT_LINE(isTraced, level, text, aspect)
#define SPLAPPLOG(level, text, aspect) WEIR_COMPAT_LINE(isLogged, level, text, aspect)
#define SPLLOG(level, text, aspect) SPLAPPTRC(level, text, aspect)
#define APPTRC(level, text, aspect) SPLAPPTRC(level, text, aspect)
#define SPCDBG(level, text, aspect) SPLAPPTRC(level, text, aspect)
#define SPLTRACEMSG(level, text, aspect) SPLAPPTRC(level, text, aspect)
#define SPLTRACEMSGANDTHROW(name, level, text, aspect) THROW(name, text)

/// For code that asks whether a level is on, and writes its lines without the macros.
namespace Distillery::debug {

inline constexpr int EXTERNAL_DEBUG_LEVEL_MAP_TO_INTERNAL[] = {L_OFF,  L_ERROR, L_WARN,
                                                               L_INFO, L_DEBUG, L_TRACE};

template <bool (*IsOn)(int)>
struct HighestLevel {
  operator int() const {
    int level = L_OFF;
    while (level < L_TRACE && IsOn(level + 1)) ++level;
    return level;
  }
};

inline constexpr HighestLevel<weir::compat::isTraced> app_trace_level;
inline constexpr HighestLevel<weir::compat::isLogged> logger_level;

inline void write_appmsg(int level, const std::string& aspect, const std::string& /*function*/,
                         const std::string& /*file*/, int /*line*/, const std::string& text) {
  weir::compat::writeLine(level, text, aspect);
}
inline constexpr auto& write_log = write_appmsg;

}  // namespace Distillery::debug

namespace SPL {

/// IBM's add the operator's name, which every line here has.
inline std::string splAppTrcAspect(const std::string& aspect) { return aspect; }
inline std::string splAppLogAspect(const std::string& aspect) { return aspect; }

/// Always in the bundle's default language.
class FormattableMessage {
 public:
  FormattableMessage(const std::string& /*toolkit*/, const std::string& /*bundle*/,
                     const std::string& /*language*/, std::string key, std::string text,
                     bool showsKey = false, const auto&... values)
      : key_(std::move(key)), text_(std::move(text)), showsKey_(showsKey) {
    static_cast<void>((*this % ... % values));
  }

  FormattableMessage& operator%(const auto& value) {
    values_.push_back(rstring::toString(value));
    return *this;
  }

  /// With "{0}" and so on replaced.
  std::string format() const;
  operator std::string() const { return format(); }
  operator rstring() const { return format(); }
  friend std::ostream& operator<<(std::ostream& out, const FormattableMessage& message) {
    return out << message.format();
  }

 private:
  std::string key_, text_;
  bool showsKey_;
  std::vector<std::string> values_;
};

template <class...>
using FormattableMessageOf = FormattableMessage;
using FormattableMessage0 = FormattableMessage;
#define FormattableMessage1 FormattableMessageOf
#define FormattableMessage2 FormattableMessageOf
#define FormattableMessage3 FormattableMessageOf
#define FormattableMessage4 FormattableMessageOf
#define FormattableMessage5 FormattableMessageOf
#define FormattableMessage6 FormattableMessageOf
#define FormattableMessage7 FormattableMessageOf
#define FormattableMessage8 FormattableMessageOf
#define FormattableMessage9 FormattableMessageOf

struct RuntimeUtility {
  static std::string getErrorNoStr();
};

}  // namespace SPL
