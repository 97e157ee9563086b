// Goes before a source that logs, on a macOS whose MSL has no os_log.
#include <metal_stdlib>

namespace metal {

struct silent_log {
    template <typename Text> constexpr silent_log(Text, Text) {}
    template <typename Text> constexpr silent_log(Text, Text) constant {}

    template <typename... Values> static void log(Values...) {}
    template <typename... Values> static void log_debug(Values...) {}
    template <typename... Values> static void log_info(Values...) {}
    template <typename... Values> static void log_error(Values...) {}
    template <typename... Values> static void log_fault(Values...) {}
};

constant silent_log silent_log_default("", "");

}

#define os_log silent_log
#define os_log_default silent_log_default
#line 1 "program_source"
