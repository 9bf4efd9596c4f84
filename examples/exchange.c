// One side of a key exchange: prints a fresh public key, and the secret that it shares with the peer.
//
//   cc exchange.c $(pkg-config --cflags --libs warpside) -o exchange
//   ./exchange PEERS_PUBLIC_KEY_IN_HEX
#include <stdio.h>
#include <string.h>
#include <warpside.h>

enum { kPrivateBytes = 130, kCurveBytes = 128 };  // of ctidh-1024; warpside_find_set tells them too

static void print_hex(const uint8_t* bytes) {
  for (int i = 0; i < kCurveBytes; i++) printf("%02x", bytes[i]);
  puts("");
}

int main(int argc, char** argv) {
  uint8_t peer[kCurveBytes], private_key[kPrivateBytes], public_key[kCurveBytes], secret[kCurveBytes];
  bool has_peer = argc == 2 && strlen(argv[1]) == 2 * kCurveBytes;
  for (int i = 0; has_peer && i < kCurveBytes; i++)
    has_peer = sscanf(argv[1] + 2 * i, "%2hhx", &peer[i]) == 1;
  if (!has_peer) {
    fprintf(stderr, "usage: exchange PEER, a public key of ctidh-1024 in hex\n");
    return 2;
  }

  warpside_status status;
  warpside_engine* engine = warpside_engine_new(NULL, &status);
  if (status.code == WARPSIDE_OK) {
    warpside_generate(engine, "ctidh-1024", (warpside_buffer){private_key, 1, kPrivateBytes},
                      (warpside_buffer){public_key, 1, kCurveBytes}, &status);
  }
  if (status.code == WARPSIDE_OK) {
    warpside_derive(engine, "ctidh-1024", (warpside_list){private_key, 1, kPrivateBytes, NULL},
                    (warpside_list){peer, 1, kCurveBytes, NULL}, (warpside_buffer){secret, 1, kCurveBytes},
                    &status);
  }
  explicit_bzero(private_key, sizeof private_key);
  warpside_engine_free(engine);
  if (status.code != WARPSIDE_OK) {
    fprintf(stderr, "exchange: %s\n", status.message);
    return 1;
  }
  print_hex(public_key);
  print_hex(secret);
  return 0;
}
