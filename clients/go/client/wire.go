package client

import (
	"context"
	"strings"

	"warpside"
	pb "warpside/client/warpsidev1"
)

var itemCodes = map[pb.ItemCode]warpside.Code{
	pb.ItemCode_ITEM_CODE_WRONG_LENGTH:          warpside.WrongLength,
	pb.ItemCode_ITEM_CODE_OUTSIDE_KEY_SPACE:     warpside.OutsideKeySpace,
	pb.ItemCode_ITEM_CODE_NON_CANONICAL_CURVE:   warpside.NonCanonicalCurve,
	pb.ItemCode_ITEM_CODE_SINGULAR_CURVE:        warpside.SingularCurve,
	pb.ItemCode_ITEM_CODE_ORDINARY_CURVE:        warpside.OrdinaryCurve,
	pb.ItemCode_ITEM_CODE_CURVE_ON_SURFACE:      warpside.CurveOnSurface,
	pb.ItemCode_ITEM_CODE_BASE_CURVE_AS_PEER:    warpside.BaseCurveAsPeer,
	pb.ItemCode_ITEM_CODE_ZERO_PRIVATE_KEY:      warpside.ZeroPrivateKey,
	pb.ItemCode_ITEM_CODE_RANDOM_FAILURE:        warpside.RandomFailure,
	pb.ItemCode_ITEM_CODE_DEVICE_FAILURE:        warpside.DeviceFailure,
	pb.ItemCode_ITEM_CODE_OUT_OF_ROUNDS:         warpside.OutOfRounds,
	pb.ItemCode_ITEM_CODE_NON_CANONICAL_ELEMENT: warpside.NonCanonicalElement,
	pb.ItemCode_ITEM_CODE_WRONG_ORDER:           warpside.WrongOrder,
	pb.ItemCode_ITEM_CODE_DEPENDENT_BASIS:       warpside.DependentBasis,
	pb.ItemCode_ITEM_CODE_CORRUPT_BASIS:         warpside.CorruptBasis,
}

// send makes one call, of a size that a server takes.
func (c *Client) send(ctx context.Context, r warpside.Request) (warpside.Response, error) {
	set, degree := validText(r.Set), validText(r.Degree)
	switch r.Operation {
	case warpside.OpGenerate:
		answer, err := retrying(ctx, c, c.actions.GenerateKeyPairs,
			&pb.GenerateKeyPairsRequest{Set: set, Count: uint32(r.Items)})
		return responseOf(answer.GetResults(), func(result *pb.GenerateKeyPairsResponse_Result) warpside.Outcome {
			return warpside.Outcome{PrivateKey: result.PrivateKey, Curve: result.PublicKey}
		}), err
	case warpside.OpPublicKeys:
		answer, err := retrying(ctx, c, c.actions.DerivePublicKeys,
			&pb.DerivePublicKeysRequest{Set: set, PrivateKeys: r.Secrets})
		return responseOf(answer.GetResults(), func(result *pb.DerivePublicKeysResponse_Result) warpside.Outcome {
			return warpside.Outcome{Curve: result.PublicKey}
		}), err
	case warpside.OpValidate:
		answer, err := retrying(ctx, c, c.actions.ValidatePublicKeys,
			&pb.ValidatePublicKeysRequest{Set: set, PublicKeys: r.Curves})
		return responseOf(answer.GetResults(), func(*pb.ValidatePublicKeysResponse_Result) warpside.Outcome {
			return warpside.Outcome{}
		}), err
	case warpside.OpDerive:
		answer, err := retrying(ctx, c, c.actions.DeriveSharedSecrets, &pb.DeriveSharedSecretsRequest{
			Set: set, PrivateKeys: r.Secrets, PublicKeys: r.Curves, Shake256: r.SHAKE256, KeyName: validText(r.HeldKey)})
		response := responseOf(answer.GetResults(), func(result *pb.DeriveSharedSecretsResponse_Result) warpside.Outcome {
			return warpside.Outcome{Curve: result.SharedSecret}
		})
		response.HeldPublicKey = answer.GetHeldPublicKey()
		return response, err
	case warpside.OpAct:
		answer, err := retrying(ctx, c, c.actions.Act,
			&pb.ActRequest{Set: set, Exponents: r.Secrets, Curves: r.Curves, Bounds: r.Bounds, WideExponents: true})
		return responseOf(answer.GetResults(), curveOf), err
	case warpside.OpActPublicVartime:
		answer, err := retrying(ctx, c, c.actions.ActPublicVartime,
			&pb.ActPublicVartimeRequest{Set: set, Exponents: r.Secrets, Curves: r.Curves, WideExponents: true})
		return responseOf(answer.GetResults(), curveOf), err
	case warpside.OpTwist:
		answer, err := retrying(ctx, c, c.actions.Twist, &pb.TwistRequest{Set: set, Curves: r.Curves})
		return responseOf(answer.GetResults(), curveOf), err
	case warpside.OpChain:
		answer, err := retrying(ctx, c, c.chains.Chain, &pb.ChainRequest{
			Field: set, Degree: degree, Bases: r.Curves, Scalars: r.Secrets, Points: r.Points, SplitPrime: r.SplitPrime})
		return responseOf(answer.GetResults(), imageOf), err
	case warpside.OpDual:
		answer, err := retrying(ctx, c, c.chains.Dual, &pb.DualRequest{
			Field: set, Degree: degree, Bases: r.Curves, Scalars: r.Secrets, Points: r.Points, SplitPrime: r.SplitPrime})
		return responseOf(answer.GetResults(), imageOf), err
	case warpside.OpCompress:
		answer, err := retrying(ctx, c, c.chains.Compress, &pb.CompressRequest{Field: set, Degree: degree, Scalars: r.Secrets})
		return responseOf(answer.GetResults(), func(result *pb.CompressResponse_Result) warpside.Outcome {
			return warpside.Outcome{Curve: result.Compressed}
		}), err
	case warpside.OpDecompress:
		answer, err := retrying(ctx, c, c.chains.Decompress, &pb.DecompressRequest{Field: set, Degree: degree, Bases: r.Curves})
		return responseOf(answer.GetResults(), func(result *pb.DecompressResponse_Result) warpside.Outcome {
			return warpside.Outcome{Points: result.Points}
		}), err
	}
	return warpside.Response{}, badRequest("there is no such operation")
}

func curveOf(result *pb.CurveResult) warpside.Outcome { return warpside.Outcome{Curve: result.Curve} }

func imageOf(result *pb.ChainResult) warpside.Outcome {
	return warpside.Outcome{Curve: result.Curve, JInvariant: result.JInvariant, Points: result.Points}
}

func responseOf[R interface{ GetStatus() *pb.ItemStatus }](
	results []R, valuesOf func(R) warpside.Outcome,
) warpside.Response {
	outcomes := make([]warpside.Outcome, len(results))
	for i, result := range results {
		status := result.GetStatus()
		if status.GetCode() == pb.ItemCode_ITEM_CODE_OK {
			outcomes[i] = valuesOf(result)
			continue
		}
		code, isKnown := itemCodes[status.GetCode()]
		if !isKnown {
			code = warpside.DeviceFailure // as in the C++ client
		}
		outcomes[i].Err = &warpside.Error{Code: code, Message: status.GetMessage()}
	}
	return warpside.Response{Outcomes: outcomes}
}

// Protobuf would refuse to send a name that is not UTF-8, and it is for the server to say that it is unknown.
func validText(text string) string { return strings.ToValidUTF8(text, "?") }
