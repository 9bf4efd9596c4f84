#pragma once

#include "host/device.h"
#include "host/queue.h"

namespace warpside {

// Computes the results of a batch's items. If the device fails, so does each item that needed it,
// and the failure is returned. The batch stops early if all its calls are cancelled or expire.
Status run_batch(Queue& queue, const Queue::Batch& batch, Device& device, const RandomSource& random);

}  // namespace warpside
