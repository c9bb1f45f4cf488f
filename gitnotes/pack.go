package gitnotes

import (
	"bytes"
	"encoding/binary"

	"github.com/go-git/go-git/v5/utils/sync"
)

// encodePack writes a version 2 pack with no deltas. go-git's encoder is tied to
// SHA-1.
func encodePack(pack *bytes.Buffer, format Format, objects []Object) error {
	pack.WriteString("PACK\x00\x00\x00\x02")
	pack.Write(binary.BigEndian.AppendUint32(nil, uint32(len(objects))))

	w := sync.GetZlibWriter(pack)
	defer sync.PutZlibWriter(w)
	for _, object := range objects {
		pack.Write(appendPackHeader(pack.AvailableBuffer(), object))
		w.Reset(pack)
		if _, err := w.Write(object.Data); err != nil {
			return err
		}
		if err := w.Close(); err != nil {
			return err
		}
	}
	checksum := format.newHash()
	checksum.Write(pack.Bytes())
	pack.Write(checksum.Sum(nil))
	return nil
}

// appendPackHeader appends the type with the low four bits of the size, then
// the rest of the size as a varint.
func appendPackHeader(to []byte, object Object) []byte {
	size := uint64(len(object.Data))
	first := byte(object.Type)<<4 | byte(size&0x0f)
	if size>>4 == 0 {
		return append(to, first)
	}
	return binary.AppendUvarint(append(to, first|0x80), size>>4)
}
