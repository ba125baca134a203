#pragma once

#include <string>
#include <string_view>

namespace shoal::detail::runner {

/// While one exists, messages and warnings are printed after this program name. If several exist, the newest gives the
/// name, and they may end in any order.
class MessagePrefix {
public:
    explicit MessagePrefix(std::string program);
    MessagePrefix(const MessagePrefix&) = delete;
    MessagePrefix& operator=(const MessagePrefix&) = delete;
    ~MessagePrefix();

private:
    std::string program_;
};

/// Prints one line on standard error, after the program's name. Any thread may call this.
void print_message(std::string_view text);

}  // namespace shoal::detail::runner
