#include <shoal/core/type_registry.hpp>

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <mutex>

namespace shoal {
namespace {

using detail::concat;
using detail::without_namespaces;

// The list of entries and its mutex must be ready before any static TypeRegistration is made. The mutex is a local
// static, since not every standard library can make it constinit.
constinit const TypeRegistration* newest_entry = nullptr;
/// How often the list has changed.
constinit std::uint64_t entries_version = 0;

std::mutex& entries_mutex() {
    static std::mutex mutex;
    return mutex;
}

/// Keeps only the entries that pass `test`, or all of them if none does.
template <class F>
void prefer(std::vector<const TypeRegistration*>& entries, const F& test) {
    if (std::ranges::any_of(entries, test)) std::erase_if(entries, [&](const auto* entry) { return !test(entry); });
}

}  // namespace

TypeRegistration::TypeRegistration(const TypeInfo& described, Construct constructor, Validate validator,
                                   bool alone) noexcept
    : type(described), construct(constructor), validate(validator), validates_alone(alone) {
    const std::lock_guard lock(entries_mutex());
    next_ = std::exchange(newest_entry, this);
    ++entries_version;
}

TypeRegistration::~TypeRegistration() {
    const std::lock_guard lock(entries_mutex());
    const TypeRegistration** link = &newest_entry;
    while (*link != this) link = &const_cast<TypeRegistration*>(*link)->next_;
    *link = next_;
    ++entries_version;
}

std::string full_name(const TypeInfo& type) {
    std::string name(type.name);
    for (const std::string_view noise : {"{anonymous}::", "(anonymous namespace)::", " "}) {
        for (std::size_t at = 0; (at = name.find(noise, at)) != std::string::npos;) name.erase(at, noise.size());
    }
    return name;
}

std::string_view short_name(const TypeInfo& type) {
    return type.schema && !type.schema().name.empty() ? type.schema().name : type.name;
}

TypeRegistry::TypeRegistry() {
    static std::shared_ptr<const Index> latest;
    static std::uint64_t latest_version = 0;
    const std::lock_guard lock(entries_mutex());
    if (!latest || latest_version != entries_version) {
        const auto index = std::make_shared<Index>();
        by_name_ = index;
        for (const TypeRegistration* entry = newest_entry; entry; entry = entry->next_) {
            if (!find(entry->type)) index->emplace(normalize_type_name(short_name(entry->type)), entry);
        }
        latest = index;
        latest_version = entries_version;
    }
    by_name_ = latest;
}

const TypeRegistration* TypeRegistry::find(const TypeInfo& type) const {
    for (auto [each, end] = by_name_->equal_range(normalize_type_name(short_name(type))); each != end; ++each) {
        if (each->second->type == type) return each->second;
    }
    return nullptr;
}

std::vector<const TypeRegistration*> TypeRegistry::matches(std::string_view name) const {
    const std::string_view last = without_namespaces(name);
    const std::string whole = normalize_type_name(name.substr(name.starts_with("::") ? 2 : 0));
    const auto spelt_out = [&](const TypeRegistration* entry) {
        return normalize_type_name(full_name(entry->type)) == whole;
    };
    std::vector<const TypeRegistration*> found;
    for (auto [each, end] = by_name_->equal_range(normalize_type_name(last)); each != end; ++each) {
        if (last == name || spelt_out(each->second)) found.push_back(each->second);
    }
    if (found.empty()) {  // An alias, or an instance of a template, is reflected under another name than its full one.
        for (const auto& [key, entry] : *by_name_) {
            if (without_namespaces(entry->type.name) != short_name(entry->type) && spelt_out(entry))
                found.push_back(entry);
        }
    }
    prefer(found, [&](const TypeRegistration* entry) { return short_name(entry->type) == last; });
    prefer(found, spelt_out);
    prefer(found, [](const TypeRegistration* entry) { return !entry->type.name.starts_with("shoal::"); });
    return found;
}

Result<const TypeRegistration*> TypeRegistry::find(std::string_view name, std::string_view kind) const {
    const std::vector<const TypeRegistration*> found = matches(name);
    if (found.size() == 1) return found.front();
    if (found.empty()) return unknown_name(kind, name, names());
    std::vector<std::string> candidates;
    for (const TypeRegistration* entry : found) candidates.push_back(full_name(entry->type));
    std::ranges::sort(candidates);
    if (candidates[0] == candidates[1])
        return Error{concat({"two types of this program are named ", candidates[0], "; rename one"})};
    return Error{
        concat({"the ", kind, " '", name, "' could be \"", candidates[0], "\" or \"", candidates[1], "\"; say which"})};
}

std::vector<std::string_view> TypeRegistry::names() const {
    std::vector<std::string_view> known;
    for (const auto& [key, entry] : *by_name_) {
        if (!entry->type.name.starts_with("shoal::detail::")) known.push_back(short_name(entry->type));
    }
    return known;
}

std::vector<const TypeRegistration*> TypeRegistry::all() const {
    std::vector<const TypeRegistration*> entries;
    for (const auto& [key, entry] : *by_name_) entries.push_back(entry);
    return entries;
}

}  // namespace shoal
