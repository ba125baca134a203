#pragma once

#include <shoal/assets/level_file.hpp>

#include "visual/model_asset.hpp"

namespace shoal::detail {

/// The models of one level, as the Assets hold them, under the names "FILE#MESH".
class LevelModels {
public:
    /// Takes the models out of a level. The error names one that could not be drawn.
    static Result<LevelModels> take(LevelFile& level, std::string_view file);

    /// The name of one of the `LevelFile::models`.
    const std::string& name_of(std::size_t index) const { return models_[index].first; }

    /// Adds those models that `assets` lack.
    void add_missing(Assets& assets) const;
    /// Adds all the models, in place of those of any other version of the file.
    void replace(Assets& assets) const;

private:
    std::string prefix_;
    std::vector<std::pair<std::string, std::shared_ptr<const ModelAsset>>> models_;
};

}  // namespace shoal::detail
