#pragma once

namespace bench {

void horde_rollback();
void pile_rollback();

}  // namespace bench
