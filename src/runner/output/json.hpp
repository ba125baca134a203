#pragma once

#include <shoal/core/output_file.hpp>

#include <nlohmann/json.hpp>

#include <string>

namespace shoal::detail::runner {

using Json = nlohmann::ordered_json;

/// A JSON number that is written with the fewest digits that read back as `value`, and with no ".0". JSON has no
/// infinity or NaN, so those become the strings "inf", "-inf" and "nan".
Json json_number(double value);
Json json_number(float value);

/// The compact text of a JSON value. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value);

/// Streams a document that ends in one long list, an element a line, since the tree of a whole dump or trace could take
/// gigabytes.
class JsonListWriter {
public:
    /// `document` is an object whose last member is the list, still empty. The file must outlive the writer.
    JsonListWriter(OutputFile& file, const Json& document);

    void add(const Json& element);
    /// Writes the end of the document.
    void close();

private:
    OutputFile& file_;
    /// The document's text from the list's closing bracket on.
    std::string ending_;
    bool is_empty_ = true;
};

}  // namespace shoal::detail::runner
