// Stops a server without losing a call that it has taken.
#pragma once

#include "service/dispatcher.h"
#include "service/listener.h"
#include "service/stream.h"

namespace warpside {

// Takes no more calls, and returns once the others are computed and their answers are read. Clients that do
// not read are cut off some seconds after the last result.
void shut_down(ListeningServer& server, Streams& streams, const Dispatcher& dispatcher);

}  // namespace warpside
