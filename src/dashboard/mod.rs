//! The recovery dossier in a browser.
