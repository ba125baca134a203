#include "net/protocol/manifest.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "net/security/sanitize_text.hpp"

namespace shoal::detail::net {

std::string describe_mismatch(std::span<const ManifestEntry> server, std::span<const ManifestEntry> offered) {
    std::set<std::string_view> subjects;
    for (const ManifestEntry& entry : server) subjects.insert(entry.subject);
    std::vector<ManifestEntry> client;
    std::ranges::copy_if(offered, std::back_inserter(client), [&](const ManifestEntry& entry) {
        return !entry.is_optional || subjects.contains(entry.subject);
    });
    if (std::ranges::equal(server, client)) return {};
    constexpr std::size_t most_told = 3;
    const auto shown = [](std::string_view text) { return sanitize_text(text, 70); };
    const auto by_subject = [](std::span<const ManifestEntry> manifest) {
        std::map<std::string_view, std::string_view> description;
        for (const ManifestEntry& entry : manifest) description.emplace(entry.subject, entry.description);
        return description;
    };
    if (!client.empty() && client[0] != server[0])
        return concat({"the server plays '", shown(server[0].description), "', and the client '",
                       shown(client[0].description), "'"});

    std::string told;
    std::size_t count = 0;
    const auto tell = [&](std::initializer_list<Text> pieces) {
        if (++count <= most_told) told.append(count > 1 ? "; " : "").append(concat(pieces));
    };
    const auto ours = by_subject(server);
    const auto theirs = by_subject(client);
    for (const auto& [subject, description] : ours) {
        const auto other = theirs.find(subject);
        if (other == theirs.end()) {
            tell({"only the server has ", shown(subject)});
        } else if (other->second != description) {
            tell({shown(subject), " is ", shown(description), " on the server, and ", shown(other->second),
                  " on the client"});
        }
    }
    for (const auto& [subject, description] : theirs) {
        if (!ours.contains(subject)) tell({"only the client has ", shown(subject)});
    }
    if (count > most_told) told += concat({"; and ", count - most_told, " more"});
    if (count > 0) return told;
    const auto first = std::ranges::mismatch(server, client).in1;
    return concat(
        {"the order differs", first == server.end() ? "" : concat({", from ", shown(first->subject), " on"})});
}

}  // namespace shoal::detail::net
