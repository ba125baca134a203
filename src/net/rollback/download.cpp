#include "net/rollback/download.hpp"

#include <shoal/scene/save.hpp>

#include "net/security/sanitize_text.hpp"

namespace shoal::detail::net {

Result<Download> Download::begin(Offer offer, const RollbackOptions& options) {
    Download download(std::move(offer), static_cast<std::uint64_t>(options.max_save_mib) << 20);
    if (download.total_bytes() <= download.max_bytes_) return download;
    return Error{concat(
        {"an offer of ", download.total_bytes(), " bytes, and rollback.max_save_mib is ", options.max_save_mib})};
}

bool Download::add_chunk(std::string_view chunk) {
    if (chunk.size() > total_bytes() - bytes_.size()) return false;
    bytes_ += chunk;
    return true;
}

Status Download::load_into(World& world) const {
    const Result<SaveFile> file = SaveFile::parse(save(), "the server's world", {.max_bytes = max_bytes_});
    const Result<LoadReport> report = file ? file->load_into(world) : file.error();
    if (report && short_hash(world) == offer_.hash) return {};
    std::string why = report ? "the server's world changes when this program loads it. Either this is another build, "
                               "or its view adds state that is not shoal_transient"
                             : report.error().message;
    for (const std::string& note : report ? report->notes : std::vector<std::string>()) why += "; " + note;
    return Error{sanitize_text(why, max_reason_characters)};
}

}  // namespace shoal::detail::net
