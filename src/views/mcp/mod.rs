//! A Model Context Protocol server on stdin and stdout, with the index kept in memory between calls.

mod arguments;
mod call;
mod queue;
mod reply;
mod tools;
mod trees;

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    MetaObject, PaginatedRequestParams, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::arguments::Arguments;
use self::call::ToolCall;
use self::queue::Queue;
use self::tools::TOOLS;
use self::trees::Trees;
use crate::base::{Error, Result, Warnings, runtime, text};
use crate::live::LiveRepo;
use crate::map::index::Index;

const INSTRUCTIONS: &str = "A map of this repository, always as the files are now. Ask `route` before searching, \
    and `show` one symbol before reading a whole file. Paths start at the root, or are absolute. If you \
    work in another git work tree or in a nested repository, pass its folder as `root` in every call.";
/// Without this Claude Code loads a tool's schema only on request, and the tool is seldom called.
const ALWAYS_LOAD: &str = "anthropic/alwaysLoad";

struct Server {
    trees: Arc<Trees>,
    queue: Queue,
}

/// Serves until the client closes stdin. With a `refusal`, that is the reply of every tool that reads a tree.
pub fn serve(index: Index, refusal: Option<Error>) -> Result<()> {
    let trees = Arc::new(Trees::new(index, refusal));
    let server = Server { trees: trees.clone(), queue: Queue::new() };
    let stopped =
        |cause: &dyn std::fmt::Display| Error::incomplete(format!("the MCP server stopped: {cause}"));
    runtime::block_on(async {
        let running = match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => running,
            Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
            Err(ServerInitializeError::ExpectedInitializeRequest(_)) => {
                return Err(Error::input(
                    "the client did not begin with `initialize`; start `warlock mcp` from an MCP client",
                ));
            }
            Err(cause) => return Err(stopped(&cause)),
        };
        tokio::task::spawn_blocking(move || trees.served().map(|live| warm_up(&live)));
        running.waiting().await.map(drop).map_err(|cause| stopped(&cause))
    })?
}

/// Builds the search index while the model is still reading its prompt. Outside git the folder may be
/// huge, so it is not read until a tool asks. What goes wrong here is met again by the first call.
fn warm_up(live: &LiveRepo) {
    let unheard = Warnings::default();
    if live.index().repo().git().is_some()
        && let Ok(snapshot) = live.snapshot(&unheard)
    {
        _ = live.router().prepare(&snapshot, &unheard);
    }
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
            let listed =
                rmcp::model::Tool::new(tool.name, tool.description, arguments::schema(tool.parameters))
                    .with_annotations(ToolAnnotations::new().read_only(true).open_world(false));
            let always = MetaObject([(ALWAYS_LOAD.to_owned(), true.into())].into_iter().collect());
            if tool.is_always_loaded { listed.with_meta(always) } else { listed }
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == request.name) else {
            let known = text::list(&TOOLS.each_ref().map(|tool| tool.name));
            return Err(ErrorData::invalid_params(format!("there is no such tool; there are {known}"), None));
        };
        let warnings = Warnings::default();
        let (trees, heard) = (self.trees.clone(), warnings.clone());
        let work = move || {
            let arguments = Arguments::check(tool.parameters, request.arguments.unwrap_or_default())?;
            let call = ToolCall::new(&trees, arguments, heard);
            Ok(((tool.run)(&call), call.label()))
        };
        let (outcome, label) = self.queue.run(&context.ct, work).await.unwrap_or_else(|it| (Err(it), None));
        let content = |answer: &str| {
            vec![ContentBlock::text(reply::compose(answer, label.as_deref(), &warnings.take()))]
        };
        // A failed call is a result and not a protocol error, so that the model reads the remedy.
        let result = match outcome {
            Ok(answer) => CallToolResult::success(content(&answer)),
            Err(error) => CallToolResult::error(content(&text::clip(&error.to_string(), 1000))),
        };
        Ok(result.into())
    }
}
