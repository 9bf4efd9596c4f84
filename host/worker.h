#pragma once

#include "host/device.h"
#include "host/queue.h"

namespace warpside {

// Computes the results of a batch's items. If the device fails, so does each item that needed it,
// and the failure is returned.
Status run_batch(const Queue::Batch& batch, Device& device, const RandomSource& random);

}  // namespace warpside
