#include "render/hud/text_shaper.hpp"

#include <hb.h>
#include <linebreak.h>
#include <utf8.h>

#include <algorithm>

namespace shoal::detail {
namespace {

/// What shaping needs to be the same throughout a run.
struct RunStyle {
    int face = 0;
    hb_script_t script = HB_SCRIPT_COMMON;
    /// The bidirectional embedding level, which is odd for right-to-left.
    int level = 0;

    friend bool operator==(const RunStyle&, const RunStyle&) = default;
};

/// A run that is shaped as one. No line breaks inside it.
struct Run {
    std::size_t end;
    int level;
    std::vector<PlacedGlyph> glyphs = {};
    float width = 0;
    /// The width of a space at its end, which does not count at the end of a wrapped line.
    float space = 0;
};

hb_unicode_general_category_t category_of(char32_t code) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), code);
}

/// Whether a character belongs to the one before it, as an accent or a joiner does.
bool is_attached(char32_t code) {
    const hb_unicode_general_category_t category = category_of(code);
    return category == HB_UNICODE_GENERAL_CATEGORY_FORMAT || category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK;
}

/// One paragraph on its way to lines.
class Paragraph {
public:
    Paragraph(const Fonts& fonts, std::u32string_view text)
        : fonts_(fonts), codes_(text.begin(), text.end()), styles_(text.size()), breaks_(text.size(), '\0') {
        if (!codes_.empty()) set_linebreaks_utf32(codes_.data(), codes_.size(), nullptr, breaks_.data());
        find_scripts();
        find_levels();
        find_faces();
    }

    void break_into(ShapedText& out, float wrap) {
        std::vector<Run> line;
        float width = 0;
        for (std::size_t first = 0; first < codes_.size();) {
            const std::vector<Run> word = shape_word(first);
            float own = 0;
            for (const Run& run : word) own += run.width;
            const float ink = own - word.back().space;
            if (wrap > 0 && ink > wrap && allow_breaks_inside(first, word.back().end)) continue;
            if (wrap > 0 && width + ink > wrap && !line.empty()) {
                add_line(out, std::exchange(line, {}), true);
                width = 0;
            }
            line.insert(line.end(), word.begin(), word.end());
            width += own;
            first = word.back().end;
        }
        add_line(out, std::move(line), false);
    }

private:
    /// Punctuation and the like go with the script before them.
    void find_scripts() {
        for (std::size_t i = 0; i < codes_.size(); ++i) {
            const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), codes_[i]);
            const bool is_shared = script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED;
            is_strong_.push_back(!is_shared);
            styles_[i].script = is_shared && i > 0 ? styles_[i - 1].script : script;
        }
    }

    /// The core of Unicode's bidirectional algorithm: the first letter gives the direction, numbers run left to right,
    /// and what is neutral goes with its neighbours if they agree. Explicit embeddings are not followed.
    void find_levels() {
        const auto runs_left = [&](std::size_t i) {
            return hb_script_get_horizontal_direction(styles_[i].script) == HB_DIRECTION_RTL;
        };
        const std::size_t first_strong = std::ranges::find(is_strong_, true) - is_strong_.begin();
        const int base = first_strong < codes_.size() && runs_left(first_strong) ? 1 : 0;
        const auto level_of = [&](bool is_leftwards) { return is_leftwards ? 1 : 2 * base; };
        bool before = base == 1;
        for (std::size_t i = 0, neutral = 0; i <= codes_.size(); ++i) {
            const bool is_end = i == codes_.size();
            const bool is_digit = !is_end && category_of(codes_[i]) == HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER;
            if (!is_end && !is_strong_[i] && !is_digit) continue;
            const bool here = is_end ? base == 1 : is_digit ? before : runs_left(i);
            const bool is_in_number =
                is_digit && i == neutral + 1 && i > 1 && codes_[neutral] != ' ' && styles_[neutral - 1].level == 2;
            for (; neutral < i; ++neutral)
                styles_[neutral].level = is_in_number ? 2 : here == before ? level_of(here) : base;
            if (!is_end) styles_[neutral++].level = is_digit && here ? 2 : level_of(here);
            before = here;
        }
        for (std::size_t i = 1; i < codes_.size(); ++i) {
            if (is_attached(codes_[i])) styles_[i].level = styles_[i - 1].level;
        }
    }

    void find_faces() {
        for (std::size_t i = 0; i < codes_.size(); ++i) {
            if (i > 0 && is_attached(codes_[i])) {
                styles_[i].face = styles_[i - 1].face;
                continue;
            }
            if (!fonts_.face_with(codes_[i])) codes_[i] = '?';
            styles_[i].face = fonts_.face_with(codes_[i]).value_or(Fonts::strokes);
        }
    }

    /// Shapes from `first` to the next place at which a line may break.
    std::vector<Run> shape_word(std::size_t first) const {
        std::vector<Run> runs;
        for (std::size_t i = first;; ++i) {
            const bool ends_word = i + 1 == codes_.size() || breaks_[i] == LINEBREAK_ALLOWBREAK;
            if (!ends_word && styles_[i + 1] == styles_[i]) continue;
            Run& run = runs.emplace_back(Run{i + 1, styles_[i].level});
            run.width =
                fonts_.shape(styles_[i].face, codes_, first, i + 1, styles_[i].script, run.level % 2 == 1, run.glyphs);
            if (codes_[i] == ' ' && !run.glyphs.empty())
                run.space = run.level % 2 == 1 ? 0 : run.width - run.glyphs.back().place.x;
            if (ends_word) return runs;
            first = i + 1;
        }
    }

    /// Lets a word that fits no line break between any letters. It returns false if there are no such places.
    bool allow_breaks_inside(std::size_t first, std::size_t end) {
        bool has_any = false;
        for (std::size_t i = first; i + 1 < end; ++i) {
            if (is_attached(codes_[i + 1]) || codes_[i + 1] == ' ') continue;
            breaks_[i] = LINEBREAK_ALLOWBREAK;
            has_any = true;
        }
        return has_any;
    }

    static void add_line(ShapedText& out, std::vector<Run> runs, bool is_wrapped) {
        if (is_wrapped) runs.back().width -= runs.back().space;
        // From logical to visual order: each stretch at a level or above is reversed, from the highest level down.
        for (const int level : {2, 1}) {
            for (auto end = runs.begin(); end != runs.end();) {
                const auto first = std::find_if(end, runs.end(), [&](const Run& run) { return run.level >= level; });
                end = std::find_if(first, runs.end(), [&](const Run& run) { return run.level < level; });
                std::reverse(first, end);
            }
        }
        float pen = 0;
        for (const Run& run : runs) {
            for (const PlacedGlyph& each : run.glyphs) out.glyphs.push_back({each.id, each.place + vec2(pen, 0)});
            pen += run.width;
        }
        out.lines.push_back({out.glyphs.size(), pen});
        out.width = std::max(out.width, pen);
    }

    const Fonts& fonts_;
    std::vector<std::uint32_t> codes_;
    std::vector<RunStyle> styles_;
    std::vector<bool> is_strong_;
    /// For each character, whether a line may break after it.
    std::string breaks_;
};

ShapedText shape_paragraphs(const Fonts& fonts, std::string_view encoded, float wrap) {
    std::u32string text = utf8::utf8to32(utf8::replace_invalid(std::string(encoded)));
    std::erase(text, U'\r');
    std::ranges::replace(text, U'\t', U' ');
    ShapedText shaped;
    for (std::size_t start = 0; start <= text.size();) {
        const std::u32string_view paragraph = std::u32string_view(text).substr(start, text.find(U'\n', start) - start);
        Paragraph(fonts, paragraph).break_into(shaped, wrap);
        start += paragraph.size() + 1;
    }
    return shaped;
}

}  // namespace

const ShapedText& TextShaper::shape(std::string_view text, float wrap) {
    wrap = wrap > 0 ? wrap : 0;
    const std::size_t hash = std::hash<std::string_view>()(text);
    auto found = cache_.find(hash);
    while (found != cache_.end() && found->first == hash && (found->second.wrap != wrap || found->second.text != text))
        ++found;
    if (found == cache_.end() || found->first != hash)
        found = cache_.emplace(hash, Entry{std::string(text), wrap, shape_paragraphs(fonts_, text, wrap)});
    found->second.used_in = frame_;
    return found->second.shaped;
}

void TextShaper::end_frame() {
    constexpr std::uint64_t sweep_frames = 16;
    if (++frame_ % sweep_frames != 0) return;
    std::erase_if(cache_, [&](const auto& each) { return each.second.used_in + sweep_frames < frame_; });
}

}  // namespace shoal::detail
