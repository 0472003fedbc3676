"""A computer's certificate for one table, proof that it holds the key, and the TLS settings."""

import base64
import ssl
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from net.wire.codes import pin_of

_BEGIN = "-----BEGIN CERTIFICATE-----"
_SIGNED = b"farkle guest of "


def new_identity() -> str:
    """A private key and its self-signed certificate, as PEM. They name nobody and never expire."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "farkle")])
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime(2000, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(9999, 12, 31, tzinfo=UTC),
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return (secret + certificate.public_bytes(pem)).decode()


def own_pin(identity: str) -> str:
    return pin_of(_der(identity))


def _der(identity: str) -> bytes:
    return ssl.PEM_cert_to_DER_cert(identity[identity.index(_BEGIN) :])


def prove(identity: str, listener: str) -> str:
    """The certificate, and its key's signature on the pin of the one host that may believe it."""
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = serialization.load_pem_private_key(identity.encode(), None)
    assert isinstance(key, ec.EllipticCurvePrivateKey)
    signature = key.sign(_SIGNED + listener.encode(), ec.ECDSA(hashes.SHA256()))
    return ".".join(base64.b64encode(part).decode() for part in (_der(identity), signature))


def prover(proof: str, listener: str) -> str | None:
    """The pin of whoever made this proof for this host, if it is sound."""
    from cryptography import exceptions, x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec

    with suppress(ValueError, x509.InvalidVersion, exceptions.UnsupportedAlgorithm):
        certificate, signature = map(base64.b64decode, proof.split("."))
        key = x509.load_der_x509_certificate(certificate).public_key()
        if isinstance(key, ec.EllipticCurvePublicKey):
            with suppress(exceptions.InvalidSignature):
                key.verify(signature, _SIGNED + listener.encode(), ec.ECDSA(hashes.SHA256()))
                return pin_of(certificate)
    return None


def host_context(identity: str) -> ssl.SSLContext:
    """Raises OSError."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0  # every connection shows the certificate, so every one can be pinned
    with tempfile.TemporaryDirectory() as folder:  # ssl reads keys from files only
        path = Path(folder, "identity.pem")
        path.write_text(identity, "utf-8")
        context.load_cert_chain(path, password="")
    return context


@cache
def guest_context() -> ssl.SSLContext:
    """No authority vouches for a table: the guest compares the certificate's pin itself."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context
