#pragma once

#include <shoal/net/detail/sent_type.hpp>

#include <array>
#include <cstdint>

namespace shoal {

/// The password (pre-shared key) of a server and its players. A default Secret stands for none.
class Secret {
public:
    static constexpr std::size_t max_bytes = 4096;

    /// Derives a secret from a password. White space at either end, and a byte order mark, do not count. This takes a
    /// tenth of a second and 64 MiB on purpose, to slow guessing down, so make one Secret and copy it.
    static Result<Secret> parse(std::string_view text);
    /// Derives a secret from the text of a file, as `parse` does.
    static Result<Secret> read(std::string_view path);

    explicit operator bool() const { return given_; }

private:
    friend struct detail::net::SessionKeys;

    std::array<std::uint8_t, 32> key_ = {};
    bool given_ = false;
};

}  // namespace shoal
