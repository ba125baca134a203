// Decodes JPEG through libjpeg's own interface, since TurboJPEG's does not say which warning it has met.

#include <algorithm>
#include <csetjmp>
#include <cstdio>

#include "assets/images/decoding.hpp"

// libjpeg's headers need <cstdio>, and this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace shoal::detail {
namespace {

/// The most scans that are decoded, since a progressive JPEG can ask for any number of passes over its pixels.
constexpr int max_scans = 500;

/// The warnings after which the pixels are all there. Any other means that libjpeg has made some up.
constexpr int harmless_warnings[] = {JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM, JWRN_NOT_SEQUENTIAL};

class JpegDecoder {
public:
    JpegDecoder() {
        info.err = jpeg_std_error(&errors_);
        info.client_data = this;
        errors_.error_exit = give_up;
        errors_.emit_message = [](j_common_ptr common, int level) {
            if (level < 0 && std::ranges::count(harmless_warnings, common->err->msg_code) == 0) give_up(common);
        };
        progress_.progress_monitor = [](j_common_ptr common) {
            JpegDecoder& self = *static_cast<JpegDecoder*>(common->client_data);
            if (self.info.input_scan_number <= max_scans) return;
            std::snprintf(self.message_, sizeof self.message_, "it has more than %d scans", max_scans);
            std::longjmp(self.failure_, 1);
        };
        call([&] { jpeg_create_decompress(&info); });
        info.progress = &progress_;
    }
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&info); }

    /// Runs calls into libjpeg, and turns its errors into a Refusal. It leaves `work` by a longjmp, so `work` must own
    /// nothing.
    template <class F>
    void call(const F& work) {
        if (setjmp(failure_) != 0) refuse({"it is damaged or cut short (", message_, ")"});
        work();
    }

    jpeg_decompress_struct info{};

private:
    [[noreturn]] static void give_up(j_common_ptr common) {
        JpegDecoder& self = *static_cast<JpegDecoder*>(common->client_data);
        common->err->format_message(common, self.message_);
        std::longjmp(self.failure_, 1);
    }

    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf failure_{};
    char message_[JMSG_LENGTH_MAX] = {};
};

}  // namespace

Texture decode_jpeg(std::string_view bytes, Budget& memory) {
    JpegDecoder decoder;
    jpeg_decompress_struct& info = decoder.info;
    decoder.call([&] {
        jpeg_mem_src(&info, reinterpret_cast<const unsigned char*>(bytes.data()),
                     static_cast<unsigned long>(bytes.size()));
        jpeg_read_header(&info, TRUE);
    });
    if (info.jpeg_color_space == JCS_CMYK || info.jpeg_color_space == JCS_YCCK)
        refuse({"it is a CMYK JPEG; save it as RGB"});
    Texture texture = blank_texture(info.image_width, info.image_height, memory);
    info.out_color_space = JCS_EXT_RGBA;
    decoder.call([&] {
        jpeg_start_decompress(&info);
        while (info.output_scanline < info.output_height) {
            JSAMPROW row = &texture.pixels[std::size_t{4} * info.output_width * info.output_scanline];
            jpeg_read_scanlines(&info, &row, 1);
        }
        jpeg_finish_decompress(&info);
    });
    return texture;
}

}  // namespace shoal::detail
