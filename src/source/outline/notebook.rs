//! The code cells of a Jupyter notebook, as one program.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Language;
use super::span::offset_in;

#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
}

pub struct Notebook {
    pub language: Option<&'static Language>,
    pub code: String,
    /// For each line of the code, the line of the file that holds it.
    pub lines: Vec<usize>,
}

impl Notebook {
    pub fn read(text: &str) -> Option<Self> {
        let file: File = serde_json::from_str(text).ok()?;
        let named =
            ["/language_info/name", "/kernelspec/language"].iter().find_map(|at| file.metadata.pointer(at));
        let language = Language::run_by(named.and_then(Value::as_str).unwrap_or("python"));
        let mut notebook = Self { language, code: String::new(), lines: Vec::new() };
        let (mut counted, mut line) = (0, 1);
        for source in file.cells.iter().filter(|cell| cell.cell_type == "code").filter_map(|cell| cell.source)
        {
            for piece in serde_json::from_str(source.get()).unwrap_or_else(|_| vec![source]) {
                let written: String = serde_json::from_str(piece.get()).unwrap_or_default();
                // The rest of such a cell is in another language.
                if written.starts_with("%%")
                    && !written.starts_with("%%time")
                    && !written.starts_with("%%capture")
                {
                    break;
                }
                let at = offset_in(text, piece.get());
                line += text.get(counted..at)?.matches('\n').count();
                counted = at;
                for statement in written.lines().filter(|statement| !statement.starts_with(['%', '!'])) {
                    notebook.code.extend([statement, "\n"]);
                    notebook.lines.push(line);
                }
            }
        }
        Some(notebook)
    }
}
