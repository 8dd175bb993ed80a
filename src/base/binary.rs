//! The compact form in which caches keep their data.

use serde::Serialize;

pub fn encode(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always encodes")
}
