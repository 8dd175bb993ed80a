//! Tells a refused certificate from a server that is not there.

use std::error::Error;
use std::io;

use rustls::CertificateError;

/// What is wrong with the certificate and what to do about it, if that is why a connection failed.
pub fn problem(error: &(dyn Error + 'static)) -> Option<String> {
    // An `io::Error` hides what it wraps from `source`.
    let mut causes = std::iter::successors(Some(error), |cause| match cause.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as &(dyn Error + 'static)),
        None => (*cause).source(),
    });
    let rustls::Error::InvalidCertificate(fault) = causes.find_map(|cause| cause.downcast_ref())? else {
        return None;
    };
    const TRUST_IT: &str = "if a proxy or a private authority signed it, trust that authority in the system, or name its file in SSL_CERT_FILE";
    Some(match fault {
        CertificateError::UnknownIssuer => {
            format!("is from an authority that this machine does not trust; {TRUST_IT}")
        }
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => {
            format!("is for another name ({fault}); check --base-url")
        }
        CertificateError::Expired
        | CertificateError::ExpiredContext { .. }
        | CertificateError::NotValidYet
        | CertificateError::NotValidYetContext { .. } => {
            format!("is out of date ({fault}); renew it, or correct this machine's clock")
        }
        _ => format!("was refused ({fault}); {TRUST_IT}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_certificate_is_found_inside_the_errors_that_wrap_it() {
        let refused = rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer);
        let wrapped = io::Error::other(io::Error::new(io::ErrorKind::InvalidData, refused));
        assert!(problem(&wrapped).unwrap().contains("SSL_CERT_FILE"));
        assert_eq!(problem(&io::Error::from(io::ErrorKind::ConnectionRefused)), None);
    }
}
