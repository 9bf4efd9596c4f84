package client

import (
	"context"

	"warpside"
	pb "warpside/client/warpsidev1"
)

// A HeldKey is a private key that the server keeps, and uses on request.
type HeldKey struct {
	Name      string
	Set       string
	PublicKey []byte
}

// HeldSecrets all come from one version of a held key.
type HeldSecrets struct {
	Secrets   []warpside.Result
	PublicKey []byte // of that version
}

// HeldKeys lists those that are open to the caller.
func (c *Client) HeldKeys(ctx context.Context) (keys []HeldKey, err error) {
	answer, err := retrying(ctx, c, c.actions.ListKeys, &pb.ListKeysRequest{})
	for _, key := range answer.GetKeys() {
		keys = append(keys, heldKeyOf(key))
	}
	return keys, err
}

// HeldKey gives the key of that name, or the error KeyRefused.
func (c *Client) HeldKey(ctx context.Context, name string) (HeldKey, error) {
	answer, err := retrying(ctx, c, c.actions.GetPublicKey, &pb.GetPublicKeyRequest{KeyName: validText(name)})
	return heldKeyOf(answer.GetKey()), err
}

// DeriveHeld gives the secret that a held key shares with each peer. If the key is rotated between two of the
// method's calls, it fails as KeyRotated, and may be called again.
func (c *Client) DeriveHeld(ctx context.Context, name string, peers [][]byte) (HeldSecrets, error) {
	return c.deriveHeld(ctx, name, peers, false)
}

// DeriveHeldSHAKE256 is DeriveHeld with each secret hashed, as in DeriveSHAKE256.
func (c *Client) DeriveHeldSHAKE256(ctx context.Context, name string, peers [][]byte) (HeldSecrets, error) {
	return c.deriveHeld(ctx, name, peers, true)
}

func (c *Client) deriveHeld(ctx context.Context, name string, peers [][]byte, isHashed bool) (HeldSecrets, error) {
	if name == "" {
		return HeldSecrets{}, badRequest("the held key's name is empty")
	}
	request := warpside.Request{Operation: warpside.OpDerive, HeldKey: name, Curves: peers, SHAKE256: isHashed}
	response, err := c.Run(ctx, request)
	held := HeldSecrets{PublicKey: response.HeldPublicKey}
	for _, outcome := range response.Outcomes {
		held.Secrets = append(held.Secrets, warpside.Result{Value: outcome.Curve, Err: outcome.Err})
	}
	return held, err
}

func heldKeyOf(key *pb.HeldKey) HeldKey {
	return HeldKey{key.GetName(), key.GetSet(), key.GetPublicKey()}
}
