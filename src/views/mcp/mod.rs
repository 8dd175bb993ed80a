//! A Model Context Protocol server on stdin and stdout, with the index kept in memory between calls.

mod arguments;
mod tools;

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::arguments::Arguments;
use self::tools::{Resident, TOOLS};
use crate::base::{Error, Result, runtime, text};
use crate::map::index::Index;

/// Under the 25,000 tokens at which clients refuse a reply, even for dense text.
const REPLY_BYTES: usize = 60_000;
const INSTRUCTIONS: &str = "A map of this repository, always as the files are now. Ask `route` before searching, \
    and `show` one symbol before reading a whole file. Paths start at the root.";

struct Server(Arc<Resident>);

/// Serves until the client closes stdin.
pub fn serve(index: Index) -> Result<()> {
    let resident = Arc::new(Resident::new(index));
    let stopped =
        |cause: &dyn std::fmt::Display| Error::incomplete(format!("the MCP server stopped: {cause}"));
    runtime::block_on(async {
        let running = match Server(resident.clone()).serve(rmcp::transport::stdio()).await {
            Ok(running) => running,
            Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
            Err(ServerInitializeError::ExpectedInitializeRequest(_)) => {
                return Err(Error::input(
                    "the client did not begin with `initialize`; start `warlock mcp` from an MCP client",
                ));
            }
            Err(cause) => return Err(stopped(&cause)),
        };
        tokio::task::spawn_blocking(move || resident.warm_up());
        running.waiting().await.map(drop).map_err(|cause| stopped(&cause))
    })?
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("warlock", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = TOOLS.iter().map(|tool| {
            rmcp::model::Tool::new(tool.name, tool.description, arguments::schema(tool.parameters))
                .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == request.name) else {
            let known = text::list(&TOOLS.each_ref().map(|tool| tool.name));
            return Err(ErrorData::invalid_params(format!("there is no such tool; there are {known}"), None));
        };
        let resident = self.0.clone();
        let call = tokio::task::spawn_blocking(move || {
            let arguments = Arguments::check(tool.parameters, request.arguments.unwrap_or_default())?;
            (tool.run)(&resident, &arguments)
        });
        // A failed call is a result and not a protocol error, so that the model reads the remedy.
        let result = match call.await.unwrap_or_else(|cause| Err(Error::incomplete(cause))) {
            Ok(reply) => CallToolResult::success(vec![ContentBlock::text(capped(&reply))]),
            Err(error) => {
                CallToolResult::error(vec![ContentBlock::text(text::clip(&error.to_string(), 1000))])
            }
        };
        Ok(result.into())
    }
}

/// For lists. A reply that opens with what it holds, as those of `show` and `pack` do, is made to fit.
fn capped(reply: &str) -> String {
    const NOTICE: &str = "\n[cut at the size limit; ask for less]";
    let reply = text::printable(reply.trim_end());
    if reply.len() <= REPLY_BYTES {
        return reply.into_owned();
    }
    let kept = &reply[..reply.floor_char_boundary(REPLY_BYTES - NOTICE.len())];
    kept.rsplit_once('\n').map_or(kept, |(whole_lines, _)| whole_lines).to_owned() + NOTICE
}
