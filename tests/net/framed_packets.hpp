#pragma once

#include "net/packets/bit_stream.hpp"

// The input of a fuzzing target is several packets, each after two bytes of length.
namespace loaders {

inline std::string framed(std::string_view packet) {
    return std::string{static_cast<char>(packet.size()), static_cast<char>(packet.size() >> 8)}.append(packet);
}

template <class F>
int count_accepted(std::string_view bytes, const F& accepts) {
    int count = 0;
    while (bytes.size() >= 2) {
        const std::string_view packet = bytes.substr(2, shoal::detail::net::BitReader(bytes).bits(16));
        bytes.remove_prefix(2 + packet.size());
        count += accepts(packet) ? 1 : 0;
    }
    return count;
}

}  // namespace loaders
