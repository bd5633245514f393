// Hartigan's moves made all at once, against centres that run ahead of the means (Nesterov 1983).
// On large data without clear clusters, centres creep one way for hundreds of passes; here they
// gather speed instead.
#ifndef SWIFTMEANS_REFINE_MOMENTUM_H
#define SWIFTMEANS_REFINE_MOMENTUM_H

#include "assign/assigner.h"

namespace swiftmeans {

// Goes on while many rows move and the sum of squares keeps reaching new lows. Returns the number
// of iterations. The partition must be freshly averaged, and is left so.
Index coast(Partition& partition, Assigner& assigner, Index max_iterations, Team& team);

}  // namespace swiftmeans
#endif
