#include <shoal/container/file.hpp>

#include <shoal/container/detail/bytes.hpp>
#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/hash.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/core/output_file.hpp>

#include <utility>

#include <zstd.h>

namespace shoal::container {
namespace {

using namespace detail;

constexpr std::string_view file_magic = "\x89SHOAL\r\n";
constexpr const Format* formats[] = {&save_format, &replay_format, &model_format, &nav_mesh_format};

/// The size of the header: the magic number, the tag, the version, the sizes of the contents and of the frame, the
/// frame's checksum, and a checksum of all those fields.
constexpr std::size_t header_bytes = 48;

/// zstd's fastest standard level. Floats hardly shrink at any level, and higher levels take several times as long.
constexpr int compression_level = 1;

std::uint64_t checksum_of(std::string_view bytes) { return Hasher().add(bytes).value(); }

struct Header {
    const Format* format;
    std::uint32_t version;
    std::uint64_t contents_bytes;
    std::uint64_t frame_bytes;
    std::uint64_t frame_checksum;
};

Header read_header(std::string_view file, const Format* wanted, std::uint64_t max_bytes) {
    const std::string_view noun = wanted ? wanted->noun : "file";
    if (file.empty()) refuse({"it is empty"});
    if (!file_magic.starts_with(file.substr(0, file_magic.size()))) refuse({"it is not a Shoal ", noun});
    if (file.size() < header_bytes) refuse({"it is cut short: it has only ", file.size(), " bytes"});

    ByteReader in(file.substr(file_magic.size()));
    const std::string_view tag = in.take(4);
    Header header{nullptr, static_cast<std::uint32_t>(in.fixed(4)), in.fixed(8), in.fixed(8), in.fixed(8)};
    if (in.fixed(8) != checksum_of(file.substr(0, header_bytes - 8)))
        refuse({"it is damaged: its header's checksum is wrong"});

    for (const Format* format : formats) {
        if (format->tag == tag) header.format = format;
    }
    if (!header.format) refuse({"it is a kind of file that only a newer Shoal can read"});
    if (wanted && header.format != wanted) refuse({"it is a ", header.format->noun, ", not a ", noun});
    if (header.version == 0) ByteReader::malformed("it has version 0");
    if (header.version > header.format->version) {
        refuse({"it is a ", header.format->noun, " of version ", header.version,
                ", from a newer Shoal; this one reads up to version ", header.format->version});
    }
    if (header.contents_bytes > max_bytes) {
        refuse({"it unpacks to ", header.contents_bytes, " bytes, which is more than the limit of ", max_bytes});
    }
    return header;
}

std::string compress(const Format& format, std::string_view contents) {
    std::string file(header_bytes + ZSTD_compressBound(contents.size()), '\0');
    const std::size_t frame_bytes = ZSTD_compress(&file[header_bytes], file.size() - header_bytes, contents.data(),
                                                  contents.size(), compression_level);
    if (ZSTD_isError(frame_bytes) != 0) refuse({"zstd failed: ", ZSTD_getErrorName(frame_bytes)});
    file.resize(header_bytes + frame_bytes);

    ByteWriter header{concat({file_magic, format.tag})};
    header.fixed(format.version, 4);
    header.fixed(contents.size(), 8);
    header.fixed(frame_bytes, 8);
    header.fixed(checksum_of(std::string_view(file).substr(header_bytes)), 8);
    header.fixed(checksum_of(header.bytes), 8);
    file.replace(0, header_bytes, header.bytes);
    return file;
}

Unpacked decompress(std::string_view file, const Format* wanted, std::uint64_t max_bytes) {
    const Header header = read_header(file, wanted, max_bytes);
    const std::string_view frame = file.substr(header_bytes);
    if (frame.size() < header.frame_bytes) {
        refuse({"it is cut short: ", header.frame_bytes - frame.size(), " bytes are missing from its end"});
    }
    if (frame.size() > header.frame_bytes)
        refuse({"it is damaged: ", frame.size() - header.frame_bytes, " bytes follow its end"});
    if (checksum_of(frame) != header.frame_checksum) refuse({"it is damaged: its checksum is wrong"});
    if (ZSTD_getFrameContentSize(frame.data(), frame.size()) != header.contents_bytes) {
        ByteReader::malformed("its two sizes disagree");
    }

    if (header.contents_bytes > PTRDIFF_MAX) refuse({"it is too large for a 32-bit program"});
    std::string contents(static_cast<std::size_t>(header.contents_bytes), '\0');
    const std::size_t size = ZSTD_decompress(contents.data(), contents.size(), frame.data(), frame.size());
    if (size != contents.size()) ByteReader::malformed(ZSTD_getErrorName(size));
    return {header.format, header.version, std::move(contents), file.size()};
}

}  // namespace

bool is_shoal_file(std::string_view start) { return start.starts_with(file_magic); }

Result<std::string> pack(const Format& format, std::string_view contents) {
    return unless_refused({}, [&] { return compress(format, contents); });
}

Result<Unpacked> unpack(std::string_view file, const Format* wanted, std::uint64_t max_bytes) {
    return unless_refused({}, [&] { return decompress(file, wanted, max_bytes); });
}

Status write(std::string_view path, const Format& format, std::string_view contents) {
    const Result<std::string> packed =
        unless_refused({"cannot write '", path, "': "}, [&] { return compress(format, contents); });
    if (!packed) return packed.error();
    Result<OutputFile> file = OutputFile::create(path);
    if (!file) return file.error();
    file->write(*packed);
    return std::move(*file).commit();
}

Result<Unpacked> read(std::string_view path, const Format* wanted, std::uint64_t max_bytes) {
    // The header is checked as soon as it arrives, so that a large file of the wrong kind is not read to its end.
    const auto check_header = [&](std::string_view start) {
        return unless_refused({"cannot read '", path, "': "}, [&] { read_header(start, wanted, max_bytes); });
    };
    const Result<std::string> file = read_file(path, max_bytes, check_header);
    if (!file) return file.error();
    return unless_refused({"cannot read '", path, "': "}, [&] { return decompress(*file, wanted, max_bytes); });
}

}  // namespace shoal::container
