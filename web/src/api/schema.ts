// Generated from the verb registry by `npm run api`. Do not edit.

export interface Api {
  events: {
    "admin.changed": Done;
    "agent.updated": Agent;
    "approval.updated": Approval;
    "bots.changed": Done;
    "branch.updated": Branch;
    "budget.updated": Budgets;
    "calendar.changed": CalendarChanged;
    "chat.typing": Typing;
    "cleanup.updated": Cleanup;
    "computer.revoked": ComputerChanged;
    "computer.updated": ComputerChanged;
    "connections.changed": Done;
    "conversation.updated": Conversation;
    "desktop.changed": ComputerChanged;
    "document.conflict_updated": DocumentConflict;
    "document.locked": Document;
    "document.updated": Document;
    "figure.played": FigurePlayed;
    "figures.changed": Done;
    "fork.updated": Fork;
    "identities.changed": Done;
    "imap.changed": ImapChanged;
    "inbox.changed": Done;
    "ledger.booked": Booked;
    "log.pruned": Pruned;
    "mail.changed": MailChanged;
    "mailhook.changed": Done;
    "mcpservers.changed": McpServersChanged;
    "member.joined": Member;
    "member.updated": Member;
    "memory.budget_updated": BriefingBudget;
    "memory.private_changed": Done;
    "memory.scope_updated": MemoryScope;
    "memory.updated": Memory;
    "message.posted": Message;
    "message.updated": Message;
    "notes.changed": NotesChanged;
    "phone.signed_in": PhoneSignedIn;
    "plan.updated": Plan;
    "presence.changed": Presence;
    "presence.many_changed": Presences;
    "project.updated": Project;
    "provider.deleted": ProviderDeleted;
    "provider.load": ProviderLoad;
    "provider.updated": Provider;
    "push.changed": Done;
    "push.delivered": PushDelivered;
    "request.updated": Request;
    "room.left": RoomGone;
    "room.read": ReadMark;
    "room.updated": Room;
    "routing.updated": RoutingSettings;
    "skills.changed": Done;
    "step.recorded": TurnStep;
    "subagent.configured": SubagentSettings;
    "subagent.updated": Subagent;
    "task.updated": Task;
    "triage.updated": TriageSettings;
    "turn.delta": TurnDelta;
    "turn.updated": Turn;
    "utterance.booked": UtteranceSpend;
    "workspace.restored": Done;
    "workspace.updated": Workspace;
  };
  verbs: {
    admin_members: {
      input: Nothing;
      output: MemberStandings;
    };
    admin_overview: {
      input: Nothing;
      output: AdminOverview;
    };
    admin_queues: {
      input: Nothing;
      output: Queues;
    };
    admin_retry: {
      input: RetryDuty;
      output: Done;
    };
    agent_create: {
      input: CreateAgent;
      output: Agent;
    };
    agent_list: {
      input: Nothing;
      output: Agents;
    };
    agent_ping: {
      input: WhichAgent;
      output: Pong;
    };
    agent_remove: {
      input: WhichAgent;
      output: Agent;
    };
    agent_reset: {
      input: WhichAgent;
      output: AgentStatus;
    };
    agent_status: {
      input: WhichAgent;
      output: AgentStatus;
    };
    agent_suggest: {
      input: Suggest;
      output: Suggestions;
    };
    agent_update: {
      input: UpdateAgent;
      output: Agent;
    };
    approval_decide: {
      input: Decide;
      output: Approval;
    };
    approval_list: {
      input: ListApprovals;
      output: Approvals;
    };
    audit_export: {
      input: AuditFilter;
      output: AuditExport;
    };
    audit_list: {
      input: ListAudit;
      output: AuditPage;
    };
    bot_code: {
      input: AskForCode;
      output: LinkCode;
    };
    bot_configure: {
      input: Configure;
      output: Bot;
    };
    bot_create: {
      input: CreateBot;
      output: Bot;
    };
    bot_delete: {
      input: WhichBot;
      output: Done;
    };
    bot_discard: {
      input: WhichBot;
      output: Bot;
    };
    bot_list: {
      input: Nothing;
      output: Bots;
    };
    bot_resend: {
      input: WhichBot;
      output: Bot;
    };
    bot_unlink: {
      input: Unlink;
      output: Done;
    };
    bot_update: {
      input: UpdateBot;
      output: Bot;
    };
    budget_default: {
      input: SetDefault;
      output: Budgets;
    };
    budget_get: {
      input: Nothing;
      output: Budgets;
    };
    budget_monthly: {
      input: SetMonthly;
      output: Budgets;
    };
    calendar_confirm: {
      input: Crewroom_Calendar_Inputs__Confirm;
      output: CalendarEvent;
    };
    calendar_create: {
      input: CreateEvent;
      output: CalendarEvent;
    };
    calendar_delete: {
      input: WhichOccurrences;
      output: Done;
    };
    calendar_export: {
      input: Export;
      output: Exported;
    };
    calendar_feeds: {
      input: Nothing;
      output: Feeds;
    };
    calendar_get: {
      input: WhichEvent;
      output: CalendarEvent;
    };
    calendar_import: {
      input: Import;
      output: Imported;
    };
    calendar_list: {
      input: ListOccurrences;
      output: CalendarRange;
    };
    calendar_respond: {
      input: Respond;
      output: CalendarEvent;
    };
    calendar_run: {
      input: WhichEvent;
      output: Run;
    };
    calendar_runs: {
      input: ListRuns;
      output: Runs;
    };
    calendar_subscribe: {
      input: Subscribe;
      output: Feed;
    };
    calendar_unsubscribe: {
      input: WhichFeed;
      output: Done;
    };
    calendar_update: {
      input: UpdateEvent;
      output: CalendarEvent;
    };
    chat_attach: {
      input: AttachToReply;
      output: OnTheReply;
    };
    chat_delete: {
      input: WhichMessage;
      output: Message;
    };
    chat_edit: {
      input: Edit;
      output: Message;
    };
    chat_get: {
      input: WhichMessage;
      output: Message;
    };
    chat_pin: {
      input: Pin;
      output: Message;
    };
    chat_pins: {
      input: WhichRoom;
      output: Messages;
    };
    chat_post: {
      input: Post;
      output: Posted;
    };
    chat_react: {
      input: React;
      output: Message;
    };
    chat_read: {
      input: Read;
      output: Page;
    };
    chat_receipts: {
      input: WhichMessage;
      output: Receipts;
    };
    chat_search: {
      input: Search;
      output: Messages;
    };
    chat_typing: {
      input: StartTyping;
      output: Done;
    };
    cleanup_get: {
      input: WhichProject;
      output: Cleanup;
    };
    cleanup_run: {
      input: WhichProject;
      output: Cleanup;
    };
    computer_browse: {
      input: Browse;
      output: Folder;
    };
    computer_inspect: {
      input: WhichComputer;
      output: ComputerView;
    };
    computer_list: {
      input: Nothing;
      output: Computers;
    };
    computer_revoke: {
      input: Revoke;
      output: ComputerView;
    };
    computer_update: {
      input: UpdateComputer;
      output: ComputerView;
    };
    configuration_apply: {
      input: Configuration;
      output: Applied;
    };
    connection_create: {
      input: CreateConnection;
      output: NewConnection;
    };
    connection_list: {
      input: Nothing;
      output: ConnectionList;
    };
    connection_revoke: {
      input: WhichConnection;
      output: Done;
    };
    connection_update: {
      input: UpdateConnection;
      output: Connection;
    };
    consent_decide: {
      input: DecideConsent;
      output: ConsentDecided;
    };
    consent_get: {
      input: WhichConsent;
      output: Consent;
    };
    conversation_compact: {
      input: WhichConversation;
      output: Request;
    };
    conversation_list: {
      input: ListConversations;
      output: Conversations;
    };
    conversation_restart: {
      input: WhichConversation;
      output: Conversation;
    };
    crew_ask: {
      input: AskCrew;
      output: CrewReceipt;
    };
    crew_respond: {
      input: RespondToCrew;
      output: CrewReceipt;
    };
    crew_status: {
      input: AskForStatus;
      output: CrewStatus;
    };
    crew_wait: {
      input: WaitForCrew;
      output: CrewProgress;
    };
    desktop_act: {
      input: ActOnDesktop;
      output: Pictured;
    };
    desktop_list: {
      input: Nothing;
      output: DesktopsInUse;
    };
    desktop_observe: {
      input: LookAtDesktop;
      output: Pictured;
    };
    desktop_stop: {
      input: WhichComputer;
      output: Done;
    };
    dispatch_accept: {
      input: Accept;
      output: Task;
    };
    dispatch_ask: {
      input: Ask;
      output: Task;
    };
    dispatch_claim: {
      input: WhichTask;
      output: Claimed;
    };
    dispatch_comment: {
      input: Comment;
      output: Finding;
    };
    dispatch_deliver: {
      input: Deliver;
      output: Task;
    };
    dispatch_diff: {
      input: GetDiff;
      output: Diff;
    };
    dispatch_progress: {
      input: AsHolder;
      output: Claim;
    };
    dispatch_record: {
      input: WhichTask;
      output: TaskRecord;
    };
    dispatch_release: {
      input: Release;
      output: Task;
    };
    dispatch_retract: {
      input: Retract;
      output: Done;
    };
    dispatch_retry: {
      input: WhichTask;
      output: Task;
    };
    dispatch_return: {
      input: SendBack;
      output: Task;
    };
    dispatch_review: {
      input: Review;
      output: Task;
    };
    dispatch_send: {
      input: WhichTask;
      output: Task;
    };
    dispatch_worktree: {
      input: WhichTask;
      output: TaskWorktree;
    };
    document_conflict: {
      input: WhichConflict;
      output: ConflictView;
    };
    document_conflicts: {
      input: ListConflicts;
      output: DocumentConflicts;
    };
    document_diff: {
      input: CompareVersions;
      output: DocumentDiff;
    };
    document_followers: {
      input: WhichDocument;
      output: DocumentFollowers;
    };
    document_history: {
      input: ReadDocumentHistory;
      output: DocumentHistory;
    };
    document_list: {
      input: ListDocuments;
      output: Documents;
    };
    document_lock: {
      input: LockDocument;
      output: HeldLock;
    };
    document_read: {
      input: ReadDocument;
      output: DocumentPage;
    };
    document_resolve: {
      input: ResolveNames;
      output: ResolvedNames;
    };
    document_rollback: {
      input: RollBackDocument;
      output: Document;
    };
    document_settle: {
      input: SettleConflict;
      output: Document;
    };
    document_unlock: {
      input: LockDocument;
      output: Done;
    };
    document_update: {
      input: UpdateDocument;
      output: Document;
    };
    document_write: {
      input: WriteDocument;
      output: Document;
    };
    figure_delete: {
      input: WhichFigure;
      output: Done;
    };
    figure_import: {
      input: ImportFigure;
      output: Figure;
    };
    figure_list: {
      input: Nothing;
      output: Figures;
    };
    figure_play: {
      input: Play;
      output: Done;
    };
    figure_rename: {
      input: RenameFigure;
      output: Figure;
    };
    file_read: {
      input: ReadFile;
      output: FileText;
    };
    file_upload: {
      input: Upload;
      output: File;
    };
    folder_list: {
      input: InAgentsFolder;
      output: FolderContents;
    };
    folder_read: {
      input: ReadInFolder;
      output: FilePiece;
    };
    graph_get: {
      input: GetGraph;
      output: Graph;
    };
    graph_node: {
      input: WhichNode;
      output: GraphNode;
    };
    graph_steps: {
      input: ListSteps;
      output: GraphSteps;
    };
    identity_link: {
      input: ProviderAnswer;
      output: Done;
    };
    identity_list: {
      input: Nothing;
      output: Identities;
    };
    identity_start: {
      input: WhichSignInProvider;
      output: Departure;
    };
    identity_unlink: {
      input: UnlinkIdentity;
      output: Done;
    };
    imap_check: {
      input: WhichAgent;
      output: ImapAccount;
    };
    imap_get: {
      input: WhichAgent;
      output: ImapStatus;
    };
    imap_remove: {
      input: WhichAgent;
      output: Done;
    };
    imap_set: {
      input: SetImapAccount;
      output: ImapAccount;
    };
    inbox_dismiss: {
      input: Dismiss;
      output: Dismissed;
    };
    inbox_list: {
      input: Nothing;
      output: Inbox;
    };
    invitation_create: {
      input: Invite;
      output: NewInvitation;
    };
    invitation_list: {
      input: Nothing;
      output: Invitations;
    };
    invitation_revoke: {
      input: WhichInvitation;
      output: Done;
    };
    ledger_summary: {
      input: SummarizeLedger;
      output: Totals;
    };
    ledger_usage: {
      input: BreakDownLedger;
      output: UsageReport;
    };
    mail_approve: {
      input: WhichVersion;
      output: Mail;
    };
    mail_delete: {
      input: WhichThreads;
      output: Done;
    };
    mail_discard: {
      input: WhichMail;
      output: Mail;
    };
    mail_edit: {
      input: EditMail;
      output: Mail;
    };
    mail_get: {
      input: WhichThread;
      output: MailThreadView;
    };
    mail_list: {
      input: ListMail;
      output: MailThreads;
    };
    mail_mark: {
      input: MarkThreads;
      output: Done;
    };
    mail_read: {
      input: ReadOwnMail;
      output: OwnMail;
    };
    mail_retry: {
      input: WhichMail;
      output: Mail;
    };
    mail_send: {
      input: SendMail;
      output: Written;
    };
    mail_wake: {
      input: WhichMail;
      output: Mail;
    };
    mail_write: {
      input: WriteMail;
      output: Mail;
    };
    mailbox_list: {
      input: Nothing;
      output: Mailboxes;
    };
    mailbox_update: {
      input: UpdateMailbox;
      output: MailboxView;
    };
    mailhook_get: {
      input: Nothing;
      output: MailHook;
    };
    mailhook_remove: {
      input: Nothing;
      output: Done;
    };
    mailhook_rotate: {
      input: Nothing;
      output: NewMailHook;
    };
    mcpserver_create: {
      input: SetMcpServer;
      output: McpServer;
    };
    mcpserver_import: {
      input: ImportMcpServers;
      output: McpServers;
    };
    mcpserver_list: {
      input: WhichAgent;
      output: McpServers;
    };
    mcpserver_remove: {
      input: WhichMcpServer;
      output: Done;
    };
    mcpserver_test: {
      input: WhichMcpServer;
      output: McpServer;
    };
    mcpserver_update: {
      input: SetMcpServer;
      output: McpServer;
    };
    member_list: {
      input: Nothing;
      output: Members;
    };
    member_remove: {
      input: WhichMember;
      output: Member;
    };
    member_restore: {
      input: WhichMember;
      output: Member;
    };
    member_role: {
      input: SetRole;
      output: Member;
    };
    member_update: {
      input: Profile;
      output: Member;
    };
    memory_accept: {
      input: AcceptMemory;
      output: Memory;
    };
    memory_briefing: {
      input: AskBriefing;
      output: MemoryBriefing;
    };
    memory_budget: {
      input: SetBriefingBudget;
      output: BriefingBudget;
    };
    memory_contradictions: {
      input: Nothing;
      output: Contradictions;
    };
    memory_create: {
      input: CreateMemory;
      output: CreatedMemory;
    };
    memory_delete: {
      input: WhichMemory;
      output: Done;
    };
    memory_export: {
      input: ExportMemory;
      output: ExportedMemory;
    };
    memory_get: {
      input: WhichMemory;
      output: MemoryRecord;
    };
    memory_import: {
      input: ImportMemory;
      output: ImportedMemory;
    };
    memory_policy: {
      input: SetScope;
      output: MemoryScope;
    };
    memory_preview: {
      input: PreviewImport;
      output: ImportPreview;
    };
    memory_query: {
      input: QueryMemory;
      output: Memories;
    };
    memory_reject: {
      input: ExplainedChange;
      output: Memory;
    };
    memory_restore: {
      input: ExplainedChange;
      output: Memory;
    };
    memory_retire: {
      input: ExplainedChange;
      output: Memory;
    };
    memory_scopes: {
      input: Nothing;
      output: MemoryScopes;
    };
    memory_similar: {
      input: FindSimilar;
      output: Memories;
    };
    memory_sources: {
      input: WhichRoom;
      output: Memories;
    };
    memory_update: {
      input: UpdateMemory;
      output: Memory;
    };
    merge_retry: {
      input: WhichQueue;
      output: Branch;
    };
    merge_status: {
      input: WhichQueue;
      output: MergeStatus;
    };
    model_get: {
      input: WhichModel;
      output: TunedModel;
    };
    model_update: {
      input: TuneModel;
      output: TunedModel;
    };
    note_delete: {
      input: WhichNote;
      output: Done;
    };
    note_list: {
      input: ListNotes;
      output: Notes;
    };
    note_write: {
      input: WriteNote;
      output: WrittenNote;
    };
    operator_checkup: {
      input: Nothing;
      output: Checkup;
    };
    operator_link: {
      input: MakeLink;
      output: OperatorLink;
    };
    operator_overview: {
      input: ViewInstallation;
      output: Installation;
    };
    operator_pass: {
      input: Nothing;
      output: SignInLink;
    };
    operator_token: {
      input: WhichPerson;
      output: OperatorToken;
    };
    pairing_confirm: {
      input: Crewroom_Agents_Pairing__Confirm;
      output: ComputerView;
    };
    pairing_get: {
      input: WhichPairing;
      output: Pairing;
    };
    pairing_start: {
      input: Machine;
      output: Started;
    };
    pairing_wait: {
      input: WaitInput;
      output: Outcome;
    };
    phone_cancel: {
      input: WhichCode;
      output: Done;
    };
    phone_code: {
      input: Nothing;
      output: PhoneCode;
    };
    plan_add: {
      input: AddTask;
      output: Task;
    };
    plan_approve: {
      input: Approve;
      output: PlanView;
    };
    plan_get: {
      input: WhichPlan;
      output: PlanView;
    };
    plan_list: {
      input: ListPlans;
      output: Plans;
    };
    plan_propose: {
      input: Propose;
      output: Proposed;
    };
    plan_reject: {
      input: Reject;
      output: PlanView;
    };
    plan_update: {
      input: UpdatePlan;
      output: PlanView;
    };
    pod_delete: {
      input: WhichPod;
      output: Done;
    };
    pod_start: {
      input: WhichPod;
      output: ComputerView;
    };
    pod_stop: {
      input: WhichPod;
      output: ComputerView;
    };
    pod_variable: {
      input: SetVariable;
      output: ComputerView;
    };
    project_create: {
      input: CreateProject;
      output: Project;
    };
    project_examine: {
      input: ExamineFolder;
      output: ProjectSuggestion;
    };
    project_get: {
      input: WhichProject;
      output: Project;
    };
    project_list: {
      input: ListProjects;
      output: Projects;
    };
    project_update: {
      input: UpdateProject;
      output: Project;
    };
    provider_create: {
      input: CreateProvider;
      output: Provider;
    };
    provider_delete: {
      input: OneProvider;
      output: Done;
    };
    provider_list: {
      input: Nothing;
      output: Providers;
    };
    provider_load: {
      input: Nothing;
      output: ProviderLoads;
    };
    provider_models: {
      input: OneProvider;
      output: Listing;
    };
    provider_test: {
      input: TryProvider;
      output: Listing;
    };
    provider_update: {
      input: UpdateProvider;
      output: Provider;
    };
    push_configure: {
      input: PushConfigure;
      output: PushSettings;
    };
    push_get: {
      input: Nothing;
      output: PushSettings;
    };
    push_room: {
      input: PushRoom;
      output: PushSettings;
    };
    push_subscribe: {
      input: PushSubscribe;
      output: PushSettings;
    };
    push_test: {
      input: WhichDevice;
      output: Done;
    };
    push_unsubscribe: {
      input: WhichDevice;
      output: PushSettings;
    };
    queue_list: {
      input: ListQueue;
      output: Queue;
    };
    report_get: {
      input: WhichTask;
      output: Report;
    };
    request_budget: {
      input: SetRequestBudget;
      output: Request;
    };
    request_continue: {
      input: WhichRequest;
      output: Request;
    };
    request_get: {
      input: WhichRequest;
      output: Request;
    };
    request_list: {
      input: ListRequests;
      output: Requests;
    };
    request_pass: {
      input: WhichMessage;
      output: Receipts;
    };
    request_retry: {
      input: WhichReceipts;
      output: Request;
    };
    request_stop: {
      input: WhichReceipts;
      output: Request;
    };
    room_create: {
      input: CreateRoom;
      output: Room;
    };
    room_direct: {
      input: OpenDirect;
      output: Room;
    };
    room_figure: {
      input: ChooseFigure;
      output: Room;
    };
    room_folder: {
      input: SetFolder;
      output: Room;
    };
    room_get: {
      input: WhichRoom;
      output: RoomView;
    };
    room_invite: {
      input: AddMembers;
      output: Room;
    };
    room_join: {
      input: WhichRoom;
      output: Room;
    };
    room_leave: {
      input: WhichRoom;
      output: Room;
    };
    room_list: {
      input: Nothing;
      output: Rooms;
    };
    room_mark: {
      input: MarkRead;
      output: ReadMark;
    };
    room_project: {
      input: BindRoom;
      output: Room;
    };
    room_remove: {
      input: RemoveMember;
      output: Room;
    };
    room_trust: {
      input: WhichRoom;
      output: Room;
    };
    room_update: {
      input: UpdateRoom;
      output: Room;
    };
    routing_get: {
      input: Nothing;
      output: RoutingSettings;
    };
    routing_scores: {
      input: WhichTask;
      output: Scores;
    };
    routing_set: {
      input: SetRouting;
      output: RoutingSettings;
    };
    rule_list: {
      input: ListRules;
      output: Rules;
    };
    rule_revoke: {
      input: WhichRule;
      output: Done;
    };
    session_create: {
      input: SignIn;
      output: SessionChange;
    };
    session_end: {
      input: Nothing;
      output: SessionChange;
    };
    session_enter: {
      input: EnterWorkspace;
      output: SessionChange;
    };
    session_finish: {
      input: FinishSignIn;
      output: Arrival;
    };
    session_get: {
      input: Nothing;
      output: Session;
    };
    session_join: {
      input: Join;
      output: SessionChange;
    };
    session_password: {
      input: SetPassword;
      output: Done;
    };
    session_preview: {
      input: WhichLink;
      output: LinkPreview;
    };
    session_providers: {
      input: Nothing;
      output: WaysIn;
    };
    session_redeem: {
      input: Redeem;
      output: SessionChange;
    };
    session_scan: {
      input: Redeem;
      output: SessionChange;
    };
    session_setup: {
      input: SetUp;
      output: SessionChange;
    };
    session_start: {
      input: WhichSignInProvider;
      output: Departure;
    };
    signup_get: {
      input: Nothing;
      output: SignUpPolicy;
    };
    signup_set: {
      input: SetSignUp;
      output: SignUpPolicy;
    };
    skill_create: {
      input: CreateSkill;
      output: Skill;
    };
    skill_delete: {
      input: WhichSkill;
      output: Done;
    };
    skill_get: {
      input: ReadSkill;
      output: OpenedSkill;
    };
    skill_import: {
      input: ImportSkills;
      output: ImportedSkills;
    };
    skill_list: {
      input: SkillScope;
      output: SkillListing;
    };
    skill_write: {
      input: WriteSkill;
      output: Skill;
    };
    subagent_cancel: {
      input: WhichSubagent;
      output: SubagentBrief;
    };
    subagent_configure: {
      input: ConfigureSubagents;
      output: SubagentSettings;
    };
    subagent_continue: {
      input: ContinueSubagent;
      output: SubagentBrief;
    };
    subagent_list: {
      input: ListSubagents;
      output: Subagents;
    };
    subagent_providers: {
      input: Nothing;
      output: SubagentProviders;
    };
    subagent_send: {
      input: SendToSubagent;
      output: SubagentBrief;
    };
    subagent_settings: {
      input: Nothing;
      output: SubagentSettings;
    };
    subagent_spawn: {
      input: SpawnSubagent;
      output: SubagentBrief;
    };
    subagent_wait: {
      input: WaitForSubagents;
      output: SubagentResults;
    };
    token_create: {
      input: CreateToken;
      output: NewToken;
    };
    token_list: {
      input: ListTokens;
      output: Tokens;
    };
    token_revoke: {
      input: WhichToken;
      output: Done;
    };
    triage_get: {
      input: Nothing;
      output: TriageSettings;
    };
    triage_set: {
      input: SetSmallModel;
      output: TriageSettings;
    };
    turn_get: {
      input: WhichTurn;
      output: TurnRecord;
    };
    turn_list: {
      input: ListTurns;
      output: Turns;
    };
    turn_stop: {
      input: WhichTurn;
      output: Turn;
    };
    waitlist_admit: {
      input: WhichApplicant;
      output: Done;
    };
    waitlist_decline: {
      input: WhichApplicant;
      output: Done;
    };
    waitlist_join: {
      input: JoinWaitlist;
      output: Place;
    };
    waitlist_list: {
      input: Nothing;
      output: Applicants;
    };
    waitlist_offer: {
      input: WhichWaitlist;
      output: WaitlistOffer;
    };
    waitlist_status: {
      input: WhichPlace;
      output: PlaceStatus;
    };
    worklist_close: {
      input: CloseTask;
      output: Task;
    };
    worklist_create: {
      input: CreateTask;
      output: Task;
    };
    worklist_get: {
      input: WhichTask;
      output: Task;
    };
    worklist_list: {
      input: ListTasks;
      output: Tasks;
    };
    worklist_move: {
      input: MoveTask;
      output: Task;
    };
    worklist_reopen: {
      input: ReopenTask;
      output: Task;
    };
    worklist_share: {
      input: ShareTask;
      output: Task;
    };
    worklist_update: {
      input: UpdateTask;
      output: Task;
    };
    workspace_export: {
      input: Nothing;
      output: WorkspaceExport;
    };
    workspace_search: {
      input: SearchWorkspace;
      output: Hits;
    };
    workspace_update: {
      input: UpdateWorkspace;
      output: Workspace;
    };
  };
}
export interface Done {
  done: boolean;
}
export interface Agent {
  id: string;
  handle: string;
  kind: "person" | "agent";
  role: "owner" | "admin" | "member";
  name: string;
  title: string;
  /**
   * Shown when there is no avatar.
   */
  emoji: string;
  /**
   * A file's id.
   */
  avatar: string | null;
  /**
   * The person who answers for an agent.
   */
  owner: string | null;
  /**
   * False once removed. Their messages stay.
   */
  active: boolean;
  /**
   * A person or an external agent has a socket open; another agent's computer is awake.
   */
  online: boolean;
  engine: "managed" | "claude" | "codex" | "acp" | "external";
  /**
   * Null leaves the choice to a vendor's engine.
   */
  model: string | null;
  /**
   * For `acp`: `gemini`, `opencode`, `cursor` or a command line. Null means the first one installed.
   */
  command: string | null;
  persona: string;
  computer: string | null;
  autonomy: "manual" | "auto" | "full";
  capabilities: string[];
  /**
   * Null means 2 or, for an external agent, no limit.
   */
  max_concurrent_tasks: number | null;
  paused: boolean;
  /**
   * The agent that takes over its requests during a usage limit.
   */
  stand_in: string | null;
  /**
   * The model that it uses during a usage limit. This is tried before `stand_in`.
   */
  stand_in_model: string | null;
  /**
   * When its model's last usage limit ends, or ended.
   */
  limited_until: string | null;
}
export interface Approval {
  id: string;
  turn: string;
  agent: string;
  room: string;
  thread: string | null;
  tool: string;
  risk: "safe" | "normal" | "dangerous" | "always_confirm";
  /**
   * What "always" would allow from now on. When empty, it can be allowed only once.
   */
  kind: string;
  title: string;
  detail: string;
  state: "pending" | "allowed" | "denied" | "withdrawn";
  decided_by: string | null;
  always: boolean;
  created_at: string;
}
/**
 * A project's target branch, as it stood when the queue last looked.
 */
export interface Branch {
  project: string;
  head: string | null;
  /**
   * The crew's tip, for as long as it has commits that the branch lacks.
   */
  green: string | null;
  /**
   * Why the branch cannot follow.
   */
  obstacle: Obstacle | null;
  /**
   * Why it has not been pushed.
   */
  push_obstacle: Obstacle | null;
}
export interface Obstacle {
  /**
   * Such as `files_in_the_way`, `git_busy`, `join_conflict`, `join_red` or `push_rejected`.
   */
  code: string;
  /**
   * The cause and the fix.
   */
  reason: string;
  files: string[];
  more_files: number;
  /**
   * Where the branch is checked out.
   */
  folder: string | null;
  /**
   * What git or the check printed.
   */
  output: string;
}
export interface Budgets {
  request: RequestBudget;
  workspace: MonthlyBudget;
  agents: MonthlyBudget[];
  /**
   * Months are in UTC.
   */
  resets_at: string;
}
export interface RequestBudget {
  turns: number;
  /**
   * For each turn.
   */
  steps: number;
  tokens: number | null;
  cost: number | null;
}
export interface MonthlyBudget {
  /**
   * Null for the whole workspace.
   */
  agent: string | null;
  tokens: number | null;
  cost: number | null;
  tokens_used: number;
  cost_used: number;
}
export interface CalendarChanged {
  event: string;
}
export interface Typing {
  room: string;
  thread: string | null;
  member: string;
}
export interface Cleanup {
  project: string;
  running: boolean;
  ended_at: string | null;
  /**
   * How many worktrees the last one removed.
   */
  removed: number;
  /**
   * How many it left for later, since something was running in them.
   */
  in_use: number;
  /**
   * The refs to which clean-ups saved work that was on no branch. The newest 50, newest first.
   */
  saved: string[];
  /**
   * Likewise, the folders to which they moved files that git ignores.
   */
  set_aside: string[];
  problem: string | null;
}
export interface ComputerChanged {
  computer: string;
}
/**
 * An agent's engine conversation in one room.
 */
export interface Conversation {
  agent: string;
  room: string;
  folder: string;
  /**
   * Opens it in a terminal. Empty for the managed engine.
   */
  resume_command: string;
  updated_at: string;
}
/**
 * A write that was refused as stale.
 */
export interface DocumentConflict {
  id: string;
  document: string;
  name: string;
  base_version: number;
  /**
   * The version that was the newest when it was refused.
   */
  lost_to: number;
  summary: string;
  author: string;
  /**
   * `rewritten` means that its writer has written the document since.
   */
  state: "open" | "rewritten" | "applied" | "discarded";
  settled_by: string | null;
  created_at: string;
}
export interface Document {
  id: string;
  name: string;
  /**
   * The room that it belongs to. Null for the whole workspace.
   */
  room: string | null;
  /**
   * Only the readers of its room see it.
   */
  private: boolean;
  archived: boolean;
  /**
   * The newest.
   */
  version: number;
  /**
   * In characters.
   */
  size: number;
  lock: DocumentLock | null;
  /**
   * How many refused writes are not settled.
   */
  conflicts: number;
  author: string;
  updated_by: string;
  created_at: string;
  updated_at: string;
}
export interface DocumentLock {
  holder: string;
  expires_at: string;
}
export interface FigurePlayed {
  room: string;
  member: string;
  motion: string | null;
  expression: string | null;
}
/**
 * A step set a task or a subagent to work.
 */
export interface Fork {
  turn: string;
  step: string;
  task: string;
  /**
   * The task's turns from this time on are this fork's, up to the task's next fork.
   */
  since: string;
  join_turn: string | null;
  /**
   * The step that took the result.
   */
  join_step: string | null;
}
export interface ImapChanged {
  agent: string;
}
/**
 * The ledger has grown. Everyone sees this, so it says nothing of who worked or where.
 */
export interface Booked {}
export interface Pruned {
  /**
   * The cursor of the oldest event that is kept.
   */
  oldest: number;
}
export interface MailChanged {
  agent: string;
  /**
   * Null if the mailbox itself has changed.
   */
  thread: string | null;
}
export interface McpServersChanged {
  agent: string;
}
export interface Member {
  id: string;
  handle: string;
  kind: "person" | "agent";
  role: "owner" | "admin" | "member";
  name: string;
  title: string;
  /**
   * Shown when there is no avatar.
   */
  emoji: string;
  /**
   * A file's id.
   */
  avatar: string | null;
  /**
   * The person who answers for an agent.
   */
  owner: string | null;
  /**
   * False once removed. Their messages stay.
   */
  active: boolean;
  /**
   * A person or an external agent has a socket open; another agent's computer is awake.
   */
  online: boolean;
}
export interface BriefingBudget {
  /**
   * For the crew's memory.
   */
  tokens: number;
  /**
   * For an agent's own notes.
   */
  note_tokens: number;
}
export interface MemoryScope {
  scope: string;
  /**
   * Agents and outside assistants write here without a person's acceptance.
   */
  direct_writes: boolean;
  /**
   * How many entries of each type.
   */
  in_force: {
    [k: string]: number;
  };
}
export interface Memory {
  id: string;
  /**
   * `global`, `private` or a project's id.
   */
  scope: string;
  type: "decision" | "convention" | "constraint" | "glossary" | "open_question" | "status";
  text: string;
  /**
   * Only an `active` entry is in force.
   */
  state: "proposed" | "rejected" | "active" | "superseded" | "retired";
  relations: Relation[];
  author: string;
  /**
   * The outside assistant through which its author wrote it.
   */
  via: string | null;
  /**
   * The message that it came from.
   */
  source: string | null;
  /**
   * Where it was proposed. Null once it has been accepted.
   */
  room: string | null;
  version: number;
  updated_by: string;
  created_at: string;
  updated_at: string;
}
export interface Relation {
  kind: "supersedes" | "refines" | "depends_on" | "contradicts";
  memory: string;
}
export interface Message {
  id: string;
  room: string;
  seq: number;
  author: string;
  text: string;
  kind: "message" | "notice";
  notice: Notice | null;
  /**
   * The id of the message whose thread this is in.
   */
  thread: string | null;
  mentions: Mention[];
  attachments: File[];
  reactions: Reaction[];
  replies: number;
  repliers: string[];
  last_reply_at: string | null;
  pinned_by: string | null;
  /**
   * The turn in which an agent wrote it.
   */
  turn: string | null;
  nonce: string | null;
  /**
   * The outside assistant or chat platform through which its author sent it.
   */
  via: string | null;
  /**
   * Its author asks for subagents.
   */
  parallel: boolean;
  /**
   * Rises with every change to the message.
   */
  version: number;
  created_at: string;
  edited_at: string | null;
  deleted: boolean;
}
/**
 * Lets a client say a notice in its own language. The message's `text` has it in English.
 */
export interface Notice {
  code: string;
  values: {
    [k: string]: string;
  };
}
export interface Mention {
  /**
   * A handle, or `all`.
   */
  member: string;
  /**
   * As it was typed, with its @.
   */
  text: string;
}
export interface File {
  id: string;
  name: string;
  media_type: string;
  size: number;
  /**
   * Whether it is a picture that is safe to show in a page.
   */
  image: boolean;
}
export interface Reaction {
  emoji: string;
  members: string[];
}
export interface NotesChanged {
  agent: string;
}
export interface PhoneSignedIn {
  /**
   * The id of the code that it used.
   */
  code: string;
  /**
   * The id of its sign-in, which `token_revoke` ends.
   */
  token: string;
  name: string;
  /**
   * The network address that it came from.
   */
  address: string;
}
export interface Plan {
  id: string;
  title: string;
  /**
   * What its tasks must agree on: the newest text of `document`.
   */
  interfaces: string;
  /**
   * Null until it has interfaces.
   */
  document: string | null;
  state: "proposed" | "approved" | "rejected";
  room: string;
  origin: Origin;
  /**
   * The message that shows it.
   */
  card: string;
  project: string | null;
  /**
   * What its tasks' turns are charged to.
   */
  request: string;
  /**
   * Rises when it is proposed again, or its author changes it while it waits.
   */
  revision: number;
  /**
   * Its tasks' ids, by the keys that they were proposed under.
   */
  task_keys: {
    [k: string]: string;
  };
  author: string;
  asker: string;
  /**
   * Null if it ran unasked, or fell with its request.
   */
  decided_by: string | null;
  /**
   * Why it was rejected.
   */
  reason: string;
  version: number;
  created_at: string;
}
/**
 * Where in chat a task was asked for.
 */
export interface Origin {
  room: string;
  message: string | null;
  seq: number | null;
  thread: string | null;
}
export interface Presence {
  member: string;
  online: boolean;
}
/**
 * In place of a `presence.changed` for each, when many come or go at once in a large workspace.
 */
export interface Presences {
  online: string[];
  offline: string[];
}
export interface Project {
  id: string;
  name: string;
  computer: string;
  path: string;
  /**
   * The target branch.
   */
  branch: string;
  /**
   * The address of its git remote, through which agents on other computers work.
   */
  remote: string | null;
  check: string;
  /**
   * A shell command that readies a new worktree.
   */
  setup: string;
  /**
   * Ignored files that a new worktree gets, such as `.env`.
   */
  copy_in: string[];
  /**
   * For the set-up, and for the check.
   */
  timeout_seconds: number;
  review: boolean;
  /**
   * Null lets Crewroom choose, by preference an agent on another engine than the author's.
   */
  reviewer: string | null;
  /**
   * How often a delivery goes back to its author before a person is asked.
   */
  max_rounds: number;
  accept: "person" | "reviewer";
  publish: "none" | "push" | "pull_request";
  creator: string;
  archived: boolean;
  created_at: string;
}
export interface ProviderDeleted {
  id: string;
  name: string;
}
export interface ProviderLoad {
  provider: string;
  running: number;
  waiting: number;
}
export interface Provider {
  id: string;
  /**
   * The part before the slash in an agent's `provider/model`.
   */
  name: string;
  api: "openai-chat" | "openai-responses" | "anthropic";
  base_url: string;
  has_key: boolean;
  /**
   * Null for no limit.
   */
  max_concurrency: number | null;
  closed_to_subagents: boolean;
  /**
   * The settings of each model that has some, by its name.
   */
  models: {
    [k: string]: Tuning;
  };
  created_at: string;
}
export interface Tuning {
  temperature: number | null;
  reasoning_effort: ("none" | "minimal" | "low" | "medium" | "high" | "xhigh") | null;
  /**
   * In tokens, for the request and the reply together.
   */
  context_window: number | null;
  sees_images: boolean | null;
  /**
   * In USD for a million tokens, as are the other prices.
   */
  input_price: number | null;
  cached_input_price: number | null;
  output_price: number | null;
}
export interface PushDelivered {
  device: string;
  notification: PushNotification;
}
export interface PushNotification {
  title: string;
  body: string;
  /**
   * The path in the web app that it opens.
   */
  url: string;
  /**
   * It takes the place of an earlier one with the same tag.
   */
  tag: string;
}
export interface Request {
  id: string;
  room: string;
  /**
   * The message that opened it. Null for a compaction.
   */
  message: string | null;
  seq: number | null;
  thread: string | null;
  asker: string;
  turns_used: number;
  max_turns: number;
  max_tokens: number | null;
  /**
   * In USD.
   */
  max_cost: number | null;
  paused: ("budget" | "tokens" | "cost" | "repeating") | null;
  triage: Triage | null;
  receipts: Receipt[];
  /**
   * Rises with every change to the request or its receipts.
   */
  version: number;
  created_at: string;
}
/**
 * The small model's choice of who takes a message that named nobody.
 */
export interface Triage {
  state: "deciding" | "decided" | "failed";
  code: ("picked" | "nobody" | "lead" | "retrying" | "limited" | "nonsense" | "error" | "stopped") | null;
  /**
   * For `picked` and `nobody`, the model's own words. Otherwise, the cause and the fix.
   */
  reason: string | null;
}
export interface Receipt {
  agent: string;
  state: "queued" | "working" | "waiting" | "paused" | "answered" | "passed" | "failed" | "cancelled";
  /**
   * Why it waits, paused or ended so: a sentence with the cause and the fix.
   */
  reason: string | null;
  /**
   * The same as a stable word, such as `asleep`, `usage_limit`, `approval` or `signed_out`.
   */
  code: string | null;
  /**
   * Why this agent was woken.
   */
  cause:
    | "direct"
    | "mention"
    | "thread"
    | "lead"
    | "triage"
    | "floor"
    | "stand_in"
    | "compact"
    | "task"
    | "review"
    | "event";
  /**
   * Its newest turn for this request.
   */
  turn: string | null;
  /**
   * When the usage limit or monthly cap that it waits for ends.
   */
  until: string | null;
  /**
   * Its place in the queue of a computer that is full, from 1.
   */
  position: number | null;
}
export interface RoomGone {
  room: string;
}
export interface ReadMark {
  room: string;
  last_seq: number;
  read_seq: number;
  unread: number;
  mentions: number;
}
export interface Room {
  id: string;
  /**
   * A task's room has the task's id, and holds its comments. A mail thread has a room too.
   */
  kind: "group" | "direct" | "task" | "mail";
  /**
   * For a DM, its members' handles.
   */
  name: string;
  topic: string;
  private: boolean;
  members: string[];
  creator: string;
  /**
   * The agent that takes messages addressed to nobody. Null means the first one that can.
   */
  lead: string | null;
  /**
   * When false, agents answer only if asked by name.
   */
  lead_answers: boolean;
  /**
   * Where its agents work, by computer. On any other, each works in a folder of its own.
   */
  folders: {
    [k: string]: string;
  };
  /**
   * The project that it is bound to. Its agents then work in copies of that, and `folders` is not used.
   */
  project: string | null;
  /**
   * The model of the 3D avatar that stands for its agents.
   */
  figure: string | null;
  archived: boolean;
  /**
   * It holds a stranger's words, so its agents use no tool without a person's approval.
   */
  guarded: boolean;
}
export interface RoutingSettings {
  capability_weight: number;
  load_weight: number;
  success_weight: number;
  affinity_weight: number;
  /**
   * How long a claim may show no progress.
   */
  timeout_seconds: number;
  retries: number;
  /**
   * The wait before the first retry. Each later one is twice as long.
   */
  backoff_seconds: number;
  plans_run_unasked: boolean;
}
export interface TurnStep {
  turn: string;
  room: string;
  key: string;
  position: number;
  kind: "input" | "thinking" | "text" | "tool" | "held" | "notice";
  tool: string;
  title: string;
  input: string;
  /**
   * A tool's result. For the other kinds, the text itself.
   */
  output: string;
  status: "running" | "ok" | "error";
  /**
   * Shared by the thinking, text and tool calls of one reply of the model. Empty for the other kinds.
   */
  utterance: string;
  /**
   * For a step of the engine's own subagent: the key of the tool call that started it.
   */
  within: string;
  /**
   * Its input and output were past the server's retention, and have been emptied.
   */
  pruned: boolean;
  started_at: string;
  updated_at: string;
}
export interface SubagentSettings {
  enabled: boolean;
  /**
   * Each as provider/model, in order. With none, a subagent has its parent's model.
   */
  models: string[];
  choice: "prefer_first" | "spread";
}
export interface Subagent {
  /**
   * Its task's id, which is also that of the room with its turns.
   */
  id: string;
  /**
   * Such as T-12.
   */
  name: string;
  model: string;
  /**
   * `waiting` is for the subagents that it depends on.
   */
  state: "waiting" | "running" | "done" | "failed" | "cancelled";
  title: string;
  role: "explorer" | "implementer" | "reviewer" | "verifier";
  agent: string;
  /**
   * Its parent's.
   */
  room: string;
  /**
   * The turn that spawned or last continued it.
   */
  parent_turn: string;
  /**
   * Its own latest turn.
   */
  turn: string | null;
  files: string[];
  depends_on: string[];
  failure: SubagentFailure | null;
  version: number;
}
export interface SubagentFailure {
  /**
   * Such as `model_error`, `usage_limit`, `step_limit`, `check_failed` or `dependency_failed`.
   */
  kind: string;
  phase: "start" | "model" | "work" | "check";
  message: string;
  /**
   * How to go on.
   */
  next: string;
}
export interface Task {
  /**
   * Also the id of the task's room, which holds its comments and its turns.
   */
  id: string;
  /**
   * People write it as T-12.
   */
  number: number;
  title: string;
  description: string;
  /**
   * What must be true for it to be accepted.
   */
  criteria: string[];
  /**
   * The files and folders that it will touch.
   */
  files: string[];
  attachments: File[];
  state: "draft" | "open" | "active" | "on_hold" | "delivered" | "merging" | "closed";
  /**
   * Where a `delivered` or `merging` task stands. `ready` waits to be accepted.
   *
   * `proposed` waits for its pull request to be merged, and `landed` for the target branch to follow.
   */
  stage:
    ("checking" | "reviewing" | "ready" | "queued" | "assembling" | "landing" | "proposed" | "landed") | null;
  outcome: ("done" | "no_change" | "cancelled") | null;
  waits: WaitOutput | null;
  /**
   * Nothing more happens until someone acts. `waits` says why.
   */
  halted: boolean;
  /**
   * From 0 to 9, which goes first.
   */
  priority: number;
  /**
   * The board's order, lowest first.
   */
  position: number;
  assignee: string | null;
  /**
   * With no assignee, routing picks one.
   */
  for_crew: boolean;
  /**
   * Who last set it to work, or asked an agent to.
   */
  sender: string;
  labels: string[];
  /**
   * What routing looks for in an agent.
   */
  capabilities: string[];
  due: string | null;
  project: string | null;
  parent: string | null;
  /**
   * How many it has, the cancelled ones aside.
   */
  subtasks: number;
  subtasks_done: number;
  plan: string | null;
  depends_on: string[];
  /**
   * Its dependencies that have neither closed nor landed.
   */
  blocked_by: string[];
  creator: string;
  origin: Origin | null;
  /**
   * What its turns are charged to.
   */
  request: string | null;
  retries: number;
  /**
   * How often it has gone back to its author since a person last acted.
   */
  rounds: number;
  /**
   * In a project, where its work is committed.
   */
  branch: string;
  /**
   * What landed on the target branch.
   */
  commit: string | null;
  version: number;
  created_at: string;
  /**
   * When its state last changed.
   */
  moved_at: string;
}
export interface WaitOutput {
  /**
   * Such as `blocked`, `files_taken`, `at_capacity`, `no_agent`, `backing_off`, `asleep` or `gave_up`.
   */
  code: string;
  /**
   * The cause and the fix.
   */
  reason: string;
  until: string | null;
}
export interface TriageSettings {
  /**
   * With none, a room's lead takes every message that names nobody.
   */
  small_model: SmallModel | null;
  /**
   * Why it cannot be used now, so that the lead takes them instead.
   */
  problem: string | null;
}
export interface SmallModel {
  engine: "managed" | "claude" | "codex";
  /**
   * Null is the engine's own small model.
   */
  model: string | null;
  /**
   * Whose `claude` or `codex` login is used.
   */
  computer: string | null;
  max_concurrency: number;
  /**
   * After a failure, no call is made before this.
   */
  rests_until: string | null;
  last_failure: string | null;
}
/**
 * Text to append to the step with this key, until `step.recorded` brings the whole.
 */
export interface TurnDelta {
  turn: string;
  room: string;
  key: string;
  kind: "thinking" | "text";
  text: string;
  utterance: string;
}
export interface Turn {
  id: string;
  request: string;
  agent: string;
  room: string;
  thread: string | null;
  purpose: "answer" | "compact";
  /**
   * The first three are live. After `lapsed` or `deferred`, another turn takes its work up.
   */
  state:
    "starting" | "running" | "held" | "answered" | "passed" | "failed" | "cancelled" | "lapsed" | "deferred";
  reason: string | null;
  detail: string | null;
  engine: "managed" | "claude" | "codex" | "acp" | "external";
  engine_version: string | null;
  model: string | null;
  computer: string;
  holds: number;
  /**
   * It acts on a stranger's words, so every tool call waits for a person.
   */
  guarded: boolean;
  /**
   * It has taken its computer's desktop, which it keeps until it ends.
   */
  has_desktop: boolean;
  started_at: string;
  ended_at: string | null;
}
export interface UtteranceSpend {
  turn: string;
  /**
   * Empty for the turn's calls that no one utterance accounts for.
   */
  utterance: string;
  spend: Spend;
}
export interface Spend {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  /**
   * In USD, of the calls that have a price.
   */
  cost: number;
  unpriced_calls: number;
}
export interface Workspace {
  id: string;
  slug: string;
  name: string;
}
export interface Nothing {}
export interface MemberStandings {
  members: MemberStanding[];
}
export interface MemberStanding {
  member: string;
  /**
   * Their last call, give or take a minute.
   */
  last_seen: string | null;
  browsers: number;
  tokens: number;
  connections: number;
  computers: number;
  agents: number;
}
export interface AdminOverview {
  people: number;
  agents: number;
  owners: number;
  invitations: number;
  applicants: number;
  providers: number;
  /**
   * In the last 24 hours.
   */
  failed_sign_ins: number;
  /**
   * Agents whose owner was removed.
   */
  orphans: string[];
  waiting: QueueDepths;
  failures: FailureCounts;
}
export interface QueueDepths {
  /**
   * Open receipts.
   */
  requests: number;
  merges: number;
  mails: number;
  bot_messages: number;
  pushes: number;
}
export interface FailureCounts {
  /**
   * In the last 7 days.
   */
  receipts: number;
  /**
   * Projects whose branch cannot be moved or pushed.
   */
  branches: number;
  mails: number;
  bots: number;
  bot_messages: number;
  push_devices: number;
  duties: number;
}
export interface Queues {
  requests: AgentQueue[];
  /**
   * Of the receipts that failed in the last 7 days.
   */
  causes: FailureCause[];
  /**
   * The newest of those that are in rooms that you may read, for `request_retry`.
   */
  failed: FailedReceipt[];
  merges: ProjectQueue[];
  outboxes: Outbox[];
  bots: BotQueue[];
  duties: FailingDuty[];
}
export interface AgentQueue {
  agent: string;
  state: string;
  code: string | null;
  count: number;
  since: string;
}
export interface FailureCause {
  code: string | null;
  count: number;
  agents: string[];
  last_at: string;
}
export interface FailedReceipt {
  request: string;
  agent: string;
  code: string | null;
  room: string;
  thread: string | null;
  seq: number | null;
  at: string;
}
export interface ProjectQueue {
  project: string;
  name: string;
  waiting: number;
  /**
   * `merge_retry` tries again.
   */
  stuck: boolean;
}
export interface Outbox {
  agent: string;
  waiting: number;
  failed: number;
  /**
   * The newest failed mails in threads that you may read, for `mail_retry`.
   */
  retryable: string[];
}
export interface BotQueue {
  id: string;
  platform: string;
  owner: string;
  state: string;
  waiting: number;
  undelivered: number;
}
export interface FailingDuty {
  duty: string;
  count: number;
  /**
   * The most in a row.
   */
  failures: number;
  next_try_at: string;
}
export interface RetryDuty {
  /**
   * A kind from `admin_queues`.
   */
  duty: string;
}
export interface CreateAgent {
  /**
   * How many tasks it may hold at once. Null means 2 or, for an external agent, no limit.
   */
  max_concurrent_tasks?: number | null;
  /**
   * An agent that takes over during a usage limit, in the rooms that it is in too.
   */
  stand_in?: string | null;
  /**
   * A model of the same engine to use during a usage limit. It is tried before `stand_in`.
   */
  stand_in_model?: string | null;
  name?: string | null;
  title?: string | null;
  emoji?: string | null;
  /**
   * An image that you uploaded. Null removes it.
   */
  avatar?: string | null;
  handle: string;
  engine: "managed" | "claude" | "codex" | "acp" | "external";
  /**
   * `provider/model` for the managed engine. For `claude` and `codex`, by default the engine's choice.
   */
  model?: string | null;
  /**
   * For `acp`: `gemini`, `opencode`, `cursor` or a command line. By default, the first one installed.
   */
  command?: string | null;
  persona?: string;
  /**
   * `pod` gives it a pod of its own. By default the built-in one or, if that is off, a pod.
   */
  computer?: string | null;
  autonomy?: "manual" | "auto" | "full";
  /**
   * @maxItems 50
   */
  capabilities?: string[];
}
export interface Agents {
  agents: Agent[];
}
export interface WhichAgent {
  agent: string;
}
export interface Pong {
  ok: boolean;
  problem: string | null;
  engine_version: string | null;
  milliseconds: number;
}
export interface AgentStatus {
  agent: string;
  engine: "managed" | "claude" | "codex" | "acp" | "external";
  model: string | null;
  computer: string | null;
  /**
   * What keeps it from working, as a receipt's `code`. Null when nothing does.
   */
  obstacle: string | null;
  reason: string | null;
  until: string | null;
  /**
   * Its live turns. Here and below, only the rooms that you may read count.
   */
  turns: Turn[];
  /**
   * Its open receipts that no turn has taken up.
   */
  waiting: number;
  /**
   * The last that ended.
   */
  last_turn: Turn | null;
}
export interface Suggest {
  language?: "en" | "zh";
  /**
   * A `provider/model`, to get a crew on the managed engine instead.
   */
  model?: string | null;
}
export interface Suggestions {
  /**
   * Empty when no engine is ready and no model was given.
   */
  agents: Suggestion[];
}
/**
 * Ready to pass to `agent_create`.
 */
export interface Suggestion {
  handle: string;
  name: string;
  title: string;
  emoji: string;
  engine: "managed" | "claude" | "codex" | "acp" | "external";
  command: string | null;
  model: string | null;
  persona: string;
  capabilities: string[];
}
export interface UpdateAgent {
  /**
   * How many tasks it may hold at once. Null means 2 or, for an external agent, no limit.
   */
  max_concurrent_tasks?: number | null;
  /**
   * An agent that takes over during a usage limit, in the rooms that it is in too.
   */
  stand_in?: string | null;
  /**
   * A model of the same engine to use during a usage limit. It is tried before `stand_in`.
   */
  stand_in_model?: string | null;
  name?: string | null;
  title?: string | null;
  emoji?: string | null;
  /**
   * An image that you uploaded. Null removes it.
   */
  avatar?: string | null;
  agent: string;
  /**
   * Another engine starts every conversation afresh.
   */
  engine?: ("managed" | "claude" | "codex" | "acp" | "external") | null;
  model?: string | null;
  command?: string | null;
  persona?: string | null;
  /**
   * Moves it, with `pod` to its own pod. Its turns start afresh there, and its files stay behind.
   */
  computer?: string | null;
  autonomy?: ("manual" | "auto" | "full") | null;
  capabilities?: string[] | null;
  /**
   * A paused agent finishes its turn and starts no other. Its requests wait.
   */
  paused?: boolean | null;
}
export interface Decide {
  approval: string;
  /**
   * `always` also allows this `kind` for this agent in this room from now on.
   */
  decision: "allow" | "always" | "deny";
  /**
   * Told to the agent with a denial.
   */
  note?: string;
}
export interface ListApprovals {
  room?: string | null;
}
export interface Approvals {
  approvals: Approval[];
}
export interface AuditFilter {
  area?:
    | (
        | "sign_in"
        | "tokens"
        | "members"
        | "providers"
        | "budgets"
        | "computers"
        | "agents"
        | "approvals"
        | "workspace"
        | "operator"
      )
    | null;
  /**
   * What they did, and what was done to them.
   */
  member?: string | null;
  /**
   * Only failed sign-ins.
   */
  failed?: boolean;
  since?: string | null;
  until?: string | null;
  /**
   * The `next` of the previous page.
   */
  before?: string | null;
}
export interface AuditExport {
  /**
   * Up to 5,000 entries. Only the first page has the heading.
   */
  csv: string;
  next: string | null;
}
export interface ListAudit {
  area?:
    | (
        | "sign_in"
        | "tokens"
        | "members"
        | "providers"
        | "budgets"
        | "computers"
        | "agents"
        | "approvals"
        | "workspace"
        | "operator"
      )
    | null;
  /**
   * What they did, and what was done to them.
   */
  member?: string | null;
  /**
   * Only failed sign-ins.
   */
  failed?: boolean;
  since?: string | null;
  until?: string | null;
  /**
   * The `next` of the previous page.
   */
  before?: string | null;
  limit?: number;
}
export interface AuditPage {
  entries: AuditEntry[];
  next: string | null;
}
export interface AuditEntry {
  /**
   * The verb.
   */
  action: string;
  area:
    | "sign_in"
    | "tokens"
    | "members"
    | "providers"
    | "budgets"
    | "computers"
    | "agents"
    | "approvals"
    | "workspace"
    | "operator";
  /**
   * A handle. Null for the operator, and for a stranger.
   */
  actor: string | null;
  /**
   * What it was done to, by the name that it had then.
   */
  subject: string;
  /**
   * The settings that were given. One whose value may be secret or private is only named, in `also`.
   */
  details: {
    [k: string]: unknown;
  };
  credential:
    | "browser"
    | "token"
    | "connection"
    | "bot"
    | "password"
    | "link"
    | "invitation"
    | "provider"
    | "operator"
    | "none";
  address: string;
  /**
   * Why a sign-in failed.
   */
  refusal: string | null;
  id: string;
  at: string;
}
export interface AskForCode {
  bot: string;
  /**
   * In which the bot writes to you. By default, that of your account there.
   */
  language?: ("en" | "zh") | null;
}
export interface LinkCode {
  /**
   * Send it to the bot. It works once.
   */
  code: string;
  /**
   * Opens the bot's chat with the code filled in.
   */
  url: string | null;
  expires_at: string;
}
export interface Configure {
  bot: string;
  agent?: string | null;
  language?: ("en" | "zh") | null;
  forward?: ("asked" | "away" | "always") | null;
}
export interface Bot {
  id: string;
  platform: "telegram" | "qq";
  name: string;
  owner: string;
  /**
   * Everyone in the workspace may link to it. If not, only its owner may.
   */
  shared: boolean;
  may_manage: boolean;
  may_link: boolean;
  /**
   * `refused` lasts until it is given new credentials.
   */
  state: "connecting" | "connected" | "retrying" | "refused";
  /**
   * The last one, even if it is connected again.
   */
  error: string | null;
  error_at: string | null;
  /**
   * The people who are linked, for those who may manage it.
   */
  linked: string[];
  link: BotLink | null;
  created_at: string;
}
/**
 * Your account on the bot's platform.
 */
export interface BotLink {
  account: string;
  /**
   * Empty if the platform tells none.
   */
  name: string;
  /**
   * Whom your messages go to.
   */
  agent: string | null;
  language: "en" | "zh";
  /**
   * When a DM reaches you there: if your last word in it came from there (`asked`), also while you have
   * no app open (`away`), or `always`.
   */
  forward: "asked" | "away" | "always";
  /**
   * The newest 50.
   */
  undelivered: Undelivered[];
  created_at: string;
}
export interface Undelivered {
  kind: "answer" | "approval" | "notice" | "progress";
  room: string | null;
  /**
   * The agent's message that it is, or that it is a file of.
   */
  message: string | null;
  /**
   * Its beginning, or the file's name.
   */
  text: string;
  reason: string;
  /**
   * It is tried again, at the latest when you next write to the bot.
   */
  waits: boolean;
  created_at: string;
}
export interface CreateBot {
  platform: "telegram" | "qq";
  /**
   * For Telegram, `token`. For QQ, `app_id` and `secret`. They are never shown again.
   */
  credentials: {
    [k: string]: string;
  };
  /**
   * Lets everyone in the workspace link to it. Only an admin may set this.
   */
  shared?: boolean;
}
export interface WhichBot {
  bot: string;
}
export interface Bots {
  bots: Bot[];
}
export interface Unlink {
  bot: string;
  /**
   * By default, you. Whoever manages the bot may name another.
   */
  member?: string | null;
}
export interface UpdateBot {
  bot: string;
  /**
   * New ones for the same bot.
   */
  credentials: {
    [k: string]: string;
  };
}
export interface SetDefault {
  /**
   * Input and output together. Null lifts the cap, and leaving it out keeps it.
   */
  tokens?: number | null;
  /**
   * In USD at list prices. A model with no known price counts only towards `tokens`.
   */
  cost?: number | null;
  turns?: number | null;
  /**
   * How many tool calls one turn may make.
   */
  steps?: number | null;
}
export interface SetMonthly {
  /**
   * Input and output together. Null lifts the cap, and leaving it out keeps it.
   */
  tokens?: number | null;
  /**
   * In USD at list prices. A model with no known price counts only towards `tokens`.
   */
  cost?: number | null;
  /**
   * Without one, the cap is the whole workspace's.
   */
  agent?: string | null;
}
export interface Crewroom_Calendar_Inputs__Confirm {
  event: string;
  /**
   * The one that you read.
   */
  version: number;
}
export interface CalendarEvent {
  uid: string;
  title: string;
  description: string;
  location: string;
  /**
   * Of the first occurrence, as a wall time.
   */
  start: string;
  /**
   * A wall time. For an all-day event, the midnight after its last day.
   */
  end: string;
  all_day: boolean;
  timezone: string;
  rrule: string | null;
  /**
   * The wall times of further occurrences.
   */
  rdates: string[];
  /**
   * The wall times of those that were deleted.
   */
  exdates: string[];
  overrides: Override[];
  attendees: Attendee[];
  private: boolean;
  /**
   * Minutes before each start.
   */
  reminders: number[];
  id: string;
  /**
   * Whose event it is: its creator, or whoever asked the agent that created it.
   */
  organizer: string;
  creator: string;
  /**
   * What its agents are asked at each start.
   */
  instruction: string;
  /**
   * Where they are asked.
   */
  room: string | null;
  /**
   * The attendees that the instruction wakes.
   */
  agents: string[];
  /**
   * In whose name it runs: whoever last changed the event, or asked an agent to.
   */
  asker: string | null;
  /**
   * Who made that change.
   */
  author: string | null;
  /**
   * For an agent's follow-up, the request whose budget it runs on.
   */
  follows: string | null;
  /**
   * An agent wrote the instruction, which does not run until `asker` calls calendar_confirm.
   */
  unconfirmed: boolean;
  next_run: string | null;
  version: number;
  created_at: string;
  updated_at: string;
  may_edit: boolean;
}
/**
 * One occurrence that differs from its series. A null field is as in the series.
 */
export interface Override {
  /**
   * The wall time at which the series would have it.
   */
  occurrence: string;
  start: string;
  end: string;
  title: string | null;
  description: string | null;
  location: string | null;
}
export interface Attendee {
  member: string;
  response: "invited" | "accepted" | "tentative" | "declined";
}
export interface CreateEvent {
  title: string;
  /**
   * Wall time, no offset: 2030-01-31T09:00.
   */
  start: string;
  /**
   * IANA. Ask, rather than guess someone's.
   */
  timezone: string;
  /**
   * Exclusive. By default an hour later, or a day.
   */
  end?: string | null;
  all_day?: boolean;
  /**
   * RFC 5545.
   */
  rrule?: string | null;
  /**
   * @maxItems 500
   */
  attendees?: string[];
  description?: string;
  location?: string;
  private?: boolean;
  /**
   * Minutes before.
   *
   * @maxItems 5
   */
  reminders?: number[];
  /**
   * Wakes the attending agents at each start. In a turn, the default is you, here.
   */
  instruction?: string;
  /**
   * Where they wake.
   */
  room?: string | null;
}
export interface WhichOccurrences {
  event: string;
  scope?: "this" | "following" | "all";
  /**
   * From calendar_list. Needed unless scope is all.
   */
  occurrence?: string | null;
  /**
   * Refuse if it has changed since.
   */
  version?: number | null;
}
export interface Export {
  /**
   * Only the events that this member organizes or attends.
   */
  member?: string | null;
}
export interface Exported {
  text: string;
}
export interface Feeds {
  feeds: Feed[];
}
export interface Feed {
  id: string;
  /**
   * Whoever has it can read these events.
   */
  url: string;
  mine: boolean;
  created_at: string;
  fetched_at: string | null;
}
export interface WhichEvent {
  event: string;
}
export interface Import {
  /**
   * An uploaded .ics file.
   */
  file?: string | null;
  /**
   * Or its text.
   */
  text?: string | null;
  /**
   * For times that name no zone, if the file names none either.
   */
  timezone?: string;
  /**
   * When false, the workspace sees the events that the file does not mark as private.
   */
  private?: boolean;
}
export interface Imported {
  created: number;
  updated: number;
  unchanged: number;
  /**
   * The first 100.
   */
  skipped: Skipped[];
  skipped_count: number;
}
export interface Skipped {
  title: string;
  /**
   * Such as `cancelled`, `not_an_event`, `unknown_zone`, `bad_event`, `bad_rule` or `too_frequent`.
   */
  code: string;
  reason: string;
}
export interface ListOccurrences {
  from: string;
  to: string;
  /**
   * Only this member's.
   */
  member?: string | null;
}
export interface CalendarRange {
  /**
   * Earliest first.
   */
  occurrences: Occurrence[];
  tasks: DueTask[];
  /**
   * Some were left out. Ask for a shorter range.
   */
  more: boolean;
}
export interface Occurrence {
  event: string;
  /**
   * Names it within its series: the wall time at which the rule has it.
   */
  occurrence: string;
  title: string;
  /**
   * With the event's offset. Of an all-day event, only the date counts.
   */
  start: string;
  end: string;
  all_day: boolean;
  timezone: string;
  location: string;
  recurring: boolean;
  private: boolean;
  organizer: string;
  attendees: Attendee[];
  /**
   * Those that it wakes.
   */
  agents: string[];
  version: number;
  may_edit: boolean;
}
export interface DueTask {
  id: string;
  name: string;
  title: string;
  due: string;
  state: "draft" | "open" | "active" | "on_hold" | "delivered" | "merging" | "closed";
  assignee: string | null;
}
export interface Respond {
  event: string;
  response: "accepted" | "tentative" | "declined";
}
export interface Run {
  id: string;
  event: string;
  /**
   * Null if someone ran it by hand.
   */
  due_at: string | null;
  created_at: string;
  late: boolean;
  /**
   * How many earlier occurrences got no run of their own.
   */
  missed: number;
  asker: string;
  room: string;
  /**
   * The notice that woke the agents.
   */
  message: string | null;
  seq: number | null;
  request: string | null;
  /**
   * Why it did not start: `still_running`, `room_archived`, `agent_removed`, `agent_not_in_room`,
   * `asker_removed`, `asker_not_in_room`, `not_allowed` or `stopped`.
   */
  code: string | null;
  /**
   * The same as a sentence, with the fix.
   */
  reason: string | null;
  receipts: Receipt[];
  /**
   * In USD.
   */
  cost: number;
}
export interface ListRuns {
  event: string;
  /**
   * A run's id.
   */
  before?: string | null;
  limit?: number;
}
export interface Runs {
  /**
   * Newest first.
   */
  runs: Run[];
  more: boolean;
}
export interface Subscribe {
  /**
   * Only the events that you organize or attend. When false, all that you may see.
   */
  mine?: boolean;
}
export interface WhichFeed {
  feed: string;
}
export interface UpdateEvent {
  event: string;
  scope?: "this" | "following" | "all";
  /**
   * From calendar_list. Needed unless scope is all.
   */
  occurrence?: string | null;
  /**
   * Refuse if it has changed since.
   */
  version?: number | null;
  title?: string | null;
  /**
   * Of that occurrence. Others in scope move as far.
   */
  start?: string | null;
  end?: string | null;
  timezone?: string | null;
  all_day?: boolean | null;
  /**
   * Null ends the repeating.
   */
  rrule?: string | null;
  attendees?: string[] | null;
  description?: string | null;
  location?: string | null;
  private?: boolean | null;
  reminders?: number[] | null;
  instruction?: string | null;
  room?: string | null;
}
export interface AttachToReply {
  /**
   * A path given again replaces its earlier copy. An empty list takes all off.
   *
   * @maxItems 20
   */
  paths: string[];
}
export interface OnTheReply {
  attachments: File[];
}
export interface WhichMessage {
  message: string;
}
export interface Edit {
  message: string;
  text: string;
}
export interface Pin {
  message: string;
  /**
   * False unpins.
   */
  on?: boolean;
}
export interface WhichRoom {
  /**
   * An id or a name.
   */
  room: string;
}
export interface Messages {
  messages: Message[];
}
export interface Post {
  /**
   * An id or a name.
   */
  room: string;
  /**
   * Markdown. It may be empty only if there are attachments.
   */
  text: string;
  /**
   * A message's id, to reply in its thread. In a turn, the default is where you were asked.
   */
  thread?: string | null;
  /**
   * The ids of uploaded files.
   *
   * @maxItems 20
   */
  attachments?: string[];
  /**
   * Comes back on the message, so that a client can match it to the one that it already shows.
   */
  nonce?: string | null;
  /**
   * Asks the agents that it wakes to use subagents.
   */
  parallel?: boolean;
}
export interface Posted {
  id: string;
  room: string;
  seq: number;
  author: string;
  text: string;
  kind: "message" | "notice";
  notice: Notice | null;
  /**
   * The id of the message whose thread this is in.
   */
  thread: string | null;
  mentions: Mention[];
  attachments: File[];
  reactions: Reaction[];
  replies: number;
  repliers: string[];
  last_reply_at: string | null;
  pinned_by: string | null;
  /**
   * The turn in which an agent wrote it.
   */
  turn: string | null;
  nonce: string | null;
  /**
   * The outside assistant or chat platform through which its author sent it.
   */
  via: string | null;
  /**
   * Its author asks for subagents.
   */
  parallel: boolean;
  /**
   * Rises with every change to the message.
   */
  version: number;
  created_at: string;
  edited_at: string | null;
  deleted: boolean;
  hints: Hint[];
}
/**
 * Told only to the author.
 */
export interface Hint {
  code: "unknown_mention" | "not_in_room";
  member: string;
  message: string;
}
export interface React {
  message: string;
  emoji: string;
  /**
   * False takes your reaction back.
   */
  on?: boolean;
}
export interface Read {
  /**
   * An id or a name.
   */
  room: string;
  /**
   * A `seq`: read the page that follows it.
   */
  after?: number | null;
  /**
   * A `seq`: read the page that precedes it.
   */
  before?: number | null;
  limit?: number;
  /**
   * Read only this message's thread.
   */
  thread?: string | null;
  /**
   * Leave out replies in threads.
   */
  top_level?: boolean;
}
export interface Page {
  messages: Message[];
  /**
   * Whether there are more in the direction of reading: later ones with `after`, else earlier ones.
   */
  more: boolean;
  /**
   * When a thread was asked for, the message that it hangs off.
   */
  root: Message | null;
}
export interface Receipts {
  receipts: Receipt[];
  /**
   * The request that it opened or, for an agent's message, that it is part of.
   */
  request: string | null;
  /**
   * Set when it named nobody, and the small model was asked.
   */
  triage: Triage | null;
  /**
   * Why, when it asked no agent and went to no triage.
   */
  nobody_woke: NobodyWoke | null;
  /**
   * The agents that were already at work, and were shown it in the middle of their turns.
   */
  steered: string[];
}
export interface NobodyWoke {
  code:
    "for_others" | "unknown_mention" | "by_name_only" | "no_lead" | "no_agents" | "by_an_agent" | "notice";
  reason: string;
}
export interface Search {
  query: string;
  limit?: number;
  room?: string | null;
  author?: string | null;
}
export interface StartTyping {
  /**
   * An id or a name.
   */
  room: string;
  thread?: string | null;
}
export interface WhichProject {
  /**
   * An id or a name.
   */
  project: string;
}
export interface Browse {
  /**
   * An id or a name. By default, the built-in one.
   */
  computer?: string | null;
  path?: string;
}
export interface Folder {
  path: string;
  parent: string | null;
  repository: boolean;
  folders: FolderEntry[];
  truncated: boolean;
}
export interface FolderEntry {
  name: string;
  path: string;
  repository: boolean;
}
export interface WhichComputer {
  /**
   * An id or a name. By default, the built-in one.
   */
  computer?: string | null;
}
/**
 * A computer, and what you may do with it.
 */
export interface ComputerView {
  id: string;
  name: string;
  /**
   * Null for the built-in one, which admins manage.
   */
  owner: string | null;
  online: boolean;
  revoked: boolean;
  /**
   * Null until it has connected once.
   */
  facts: ComputerFacts | null;
  /**
   * Of Crewroom on it.
   */
  version: string | null;
  /**
   * Which side is too old for the other, if that kept it from connecting.
   */
  upgrade: ("computer" | "server") | null;
  last_seen: string | null;
  /**
   * When a second daemon with its credential last took over from one that was running.
   */
  replaced_at: string | null;
  /**
   * Who, besides its owner, may put agents on it. `all` means everyone.
   */
  may_place: string[];
  /**
   * Who, besides its owner, may ask those agents for things and approve their tool calls.
   */
  may_command: string[];
  max_turns: number;
  start_gap_ms: number;
  /**
   * Whether its agents may see and use its screen.
   */
  desktop_control: boolean;
  /**
   * Null unless it is an agent's pod.
   */
  pod: Pod | null;
  yours: boolean;
  can_place: boolean;
  /**
   * False if the operator keeps the built-in computer's desktop shut.
   */
  desktop_allowed: boolean;
}
export interface ComputerFacts {
  name: string;
  platform: string;
  /**
   * @maxItems 50
   */
  engines: EngineFacts[];
  sandbox: boolean;
  sandbox_problem?: string;
  desktop_obstacle?: string | null;
  start_folder: string;
}
export interface EngineFacts {
  name: "managed" | "claude" | "codex" | "acp";
  command?: string;
  installed: boolean;
  version?: string;
  signed_in?: boolean | null;
  problem?: string;
}
export interface Pod {
  agent: string;
  state: "stopped" | "starting" | "running" | "stopping" | "failed";
  /**
   * Why it cannot start or, if it is stopped, why it last could not.
   */
  problem:
    | (
        | "pod_unschedulable"
        | "pod_image"
        | "pod_quota"
        | "pod_refused"
        | "pod_crashed"
        | "pod_out_of_memory"
        | "pod_no_link"
        | "pod_api_away"
        | "pod_off"
      )
    | null;
  /**
   * What Kubernetes said. Only its owner and admins see it.
   */
  detail: string | null;
  retry_at: string | null;
  /**
   * It stops as soon as it has no work.
   */
  stop_asked: boolean;
  deleting: boolean;
  /**
   * The names of the environment variables that its owner has set.
   */
  variables: string[];
}
export interface Computers {
  computers: ComputerView[];
  /**
   * How many pods the workspace may have. Null if this server runs none.
   */
  pod_limit: number | null;
}
export interface Revoke {
  /**
   * An id or a name.
   */
  computer: string;
}
export interface UpdateComputer {
  /**
   * Who, besides its owner, may put agents on it, or `all`. The agents of anyone left out are paused.
   */
  may_place?: string[] | null;
  /**
   * Who, besides its owner, may ask its agents for things and approve their tool calls, or `all`.
   */
  may_command?: string[] | null;
  /**
   * An id or a name. By default, the built-in one.
   */
  computer?: string | null;
  name?: string | null;
  /**
   * How many turns may run on it at once. Null restores the server's default.
   */
  max_turns?: number | null;
  /**
   * The least time between two engine starts. Null restores the server's default.
   */
  start_gap_ms?: number | null;
  /**
   * Let its agents see and use its screen. Turning it off stops the one that does.
   */
  desktop_control?: boolean | null;
}
export interface Configuration {
  /**
   * @maxItems 200
   */
  providers?: CreateProvider[];
  /**
   * @maxItems 200
   */
  agents?: CreateAgent[];
  /**
   * @maxItems 200
   */
  projects?: CreateProject[];
  routing?: SetRouting | null;
  /**
   * Check all of it and say what would change, but change nothing.
   */
  dry_run?: boolean;
}
export interface CreateProvider {
  name: string;
  api: "openai-chat" | "openai-responses" | "anthropic";
  base_url: string;
  api_key?: string | null;
  /**
   * How many calls may be under way at once. Further ones wait their turn. Empty means no limit.
   */
  max_concurrency?: number | null;
  /**
   * No subagent may use it, even when it is named.
   */
  closed_to_subagents?: boolean;
}
export interface CreateProject {
  /**
   * The address through which other computers work. Left out, it is the repository's own.
   */
  remote?: string | null;
  /**
   * A shell command that readies a new worktree.
   */
  setup?: string | null;
  /**
   * Ignored files that a new worktree gets, such as `.env`.
   */
  copy_in?: string[] | null;
  /**
   * For the set-up, and for the check. 1,800 at first.
   */
  timeout_seconds?: number | null;
  /**
   * Whether another agent reviews each delivery. On at first.
   */
  review?: boolean | null;
  /**
   * Null lets Crewroom choose.
   */
  reviewer?: string | null;
  /**
   * How often a delivery goes back to its author before a person is asked. 3 at first.
   */
  max_rounds?: number | null;
  /**
   * Whose approval sends a delivery to the merge queue. A person's at first.
   */
  accept?: ("person" | "reviewer") | null;
  publish?: ("none" | "push" | "pull_request") | null;
  name: string;
  /**
   * The top folder of a git repository.
   */
  path: string;
  /**
   * The target branch, on which work lands.
   */
  branch: string;
  /**
   * A shell command that must succeed before anything lands.
   */
  check: string;
  /**
   * By default, the built-in one.
   */
  computer?: string | null;
}
export interface SetRouting {
  capability_weight?: number | null;
  load_weight?: number | null;
  success_weight?: number | null;
  affinity_weight?: number | null;
  /**
   * How long a claim may show no progress.
   */
  timeout_seconds?: number | null;
  retries?: number | null;
  /**
   * The wait before the first retry. Each later one is twice as long.
   */
  backoff_seconds?: number | null;
  plans_run_unasked?: boolean | null;
}
export interface Applied {
  dry_run: boolean;
  changes: Difference[];
  /**
   * What the workspace has and the configuration does not name.
   */
  left_alone: Entry[];
}
export interface Difference {
  kind: "provider" | "agent" | "project" | "routing";
  /**
   * Empty for routing.
   */
  name: string;
  action: "created" | "updated";
  /**
   * For an update, the names of those that changed. Their values may be secrets, and are left out.
   */
  settings: string[];
}
export interface Entry {
  kind: "provider" | "agent" | "project" | "routing";
  /**
   * Empty for routing.
   */
  name: string;
}
export interface CreateConnection {
  /**
   * It may settle `normal` approvals in its own requests. It can never settle a `dangerous` one.
   */
  may_approve?: boolean;
  /**
   * It may read and write your private memory.
   */
  private_memory?: boolean;
  /**
   * What its messages are marked with, such as "Claude Code".
   */
  name: string;
  /**
   * Where the assistant reaches this server. By default, the public URL.
   */
  server_url?: string | null;
}
export interface NewConnection {
  connection: Connection;
  /**
   * Good only at `/mcp`, and shown only this once.
   */
  token: string;
  /**
   * The configuration for each assistant, with the token in it.
   */
  setups: AssistantSetup[];
}
export interface Connection {
  id: string;
  member: string;
  name: string;
  /**
   * The app's metadata document, or else the place that got its code. Null for a pasted token.
   */
  client: string | null;
  may_approve: boolean;
  private_memory: boolean;
  created_at: string;
  used_at: string | null;
}
export interface AssistantSetup {
  assistant: "claude_code" | "claude_desktop" | "cursor" | "cline" | "codex";
  /**
   * Where `text` goes.
   */
  file: string;
  format: "json" | "toml";
  text: string;
  /**
   * A shell command that does the same.
   */
  command: string | null;
}
export interface ConnectionList {
  connections: Connection[];
}
export interface WhichConnection {
  connection: string;
}
export interface UpdateConnection {
  connection: string;
  name?: string | null;
  may_approve?: boolean | null;
  private_memory?: boolean | null;
}
export interface DecideConsent {
  /**
   * It may settle `normal` approvals in its own requests. It can never settle a `dangerous` one.
   */
  may_approve?: boolean;
  /**
   * It may read and write your private memory.
   */
  private_memory?: boolean;
  /**
   * From the address of the consent page.
   */
  ticket: string;
  /**
   * The page's own. By default, the server's usual address.
   */
  origin?: string | null;
  decision: "allow" | "deny";
}
export interface ConsentDecided {
  /**
   * Send the browser here.
   */
  redirect: string;
}
export interface WhichConsent {
  /**
   * From the address of the consent page.
   */
  ticket: string;
  /**
   * The page's own. By default, the server's usual address.
   */
  origin?: string | null;
}
export interface Consent {
  /**
   * What the app calls itself.
   */
  name: string;
  /**
   * The site that publishes its description. Null if it registered itself.
   */
  host: string | null;
  destination: "site" | "this_computer" | "app";
  /**
   * Where the browser is sent with the code.
   */
  place: string;
  /**
   * The one that this app already has, which this sign-in would share.
   */
  connection: Connection | null;
}
export interface WhichConversation {
  /**
   * An id or a name.
   */
  room: string;
  agent: string;
}
export interface ListConversations {
  agent?: string | null;
  room?: string | null;
}
export interface Conversations {
  conversations: Conversation[];
}
export interface AskCrew {
  /**
   * The whole job or question, in Markdown. The crew sees none of your conversation or your files.
   */
  text: string;
  /**
   * A handle from member_list. By default, the crew's lead or whoever suits the room.
   */
  agent?: string | null;
  /**
   * A name from project_list, for work on its code. The agents then read it and change it.
   */
  project?: string | null;
  /**
   * A room's name or id, whose members then see it. By default, the project's room, or a private DM.
   */
  room?: string | null;
  /**
   * A message's id, to ask in its thread.
   */
  thread?: string | null;
  /**
   * An earlier request's id, to reply to it or correct it in the same place, with the same agent.
   */
  follow_up?: string | null;
}
export interface CrewReceipt {
  request: string;
  /**
   * What to do now.
   */
  next: string;
  room: string;
  /**
   * Where a person sees it.
   */
  url: string;
}
export interface RespondToCrew {
  /**
   * The id that crew_ask returned. crew_status finds a lost one.
   */
  request: string;
  /**
   * `answer` a question, `allow` or `deny` a tool call, or `cancel` the whole request.
   */
  action: "answer" | "allow" | "deny" | "cancel";
  /**
   * The `id` of one of crew_wait's `needs`. `allow` always takes it; the others, if several wait.
   */
  need?: string | null;
  /**
   * The answer or, with `deny`, what the agent should do instead.
   */
  text?: string;
}
export interface AskForStatus {
  /**
   * Leave it out to list your recent requests.
   */
  request?: string | null;
  limit?: number;
}
export interface CrewStatus {
  /**
   * Newest first. Only a request that was named comes with its answer.
   */
  requests: CrewProgress[];
}
export interface CrewProgress {
  finished: boolean;
  status: ("working" | "needs_input") | ("done" | "incomplete" | "failed" | "cancelled" | "unanswered");
  /**
   * What to do now.
   */
  next: string;
  request: string;
  /**
   * The start of what was asked.
   */
  asked: string;
  asked_at: string;
  /**
   * Where a person sees it.
   */
  url: string;
  /**
   * Who is doing what. It is not a result.
   */
  activity?: string[] | null;
  needs?: CrewNeed[] | null;
  /**
   * Only ever present when `finished` is true.
   */
  answer?: CrewAnswer | null;
}
/**
 * Something that holds a request up until someone acts.
 */
export interface CrewNeed {
  id: string;
  kind: "approval" | "question" | "plan" | "delivery" | "paused" | "blocked";
  text: string;
  detail?: string | null;
  /**
   * Of an approval.
   */
  risk?: string | null;
  /**
   * What the caller may do about it with `crew_respond`. Anything else is for a person, at `url`.
   */
  actions: ("answer" | "allow" | "deny" | "cancel")[];
  url: string;
}
export interface CrewAnswer {
  /**
   * All that the agents said, oldest first.
   */
  replies: CrewReply[];
  tasks?: CrewTask[] | null;
  /**
   * A Markdown table of the tasks' agents, times, reviews, costs and commits.
   */
  report?: string | null;
  /**
   * What failed, was stopped or was left undone, and why.
   */
  problems?: string[] | null;
  /**
   * The texts were too long together. `chat_read` has the replies whole.
   */
  shortened?: boolean | null;
}
export interface CrewReply {
  author: string;
  text: string;
  message: string;
  room: string;
  /**
   * The names of its attachments.
   */
  files?: string[] | null;
}
export interface CrewTask {
  /**
   * Such as T-12.
   */
  task: string;
  title: string;
  state: "draft" | "open" | "active" | "on_hold" | "delivered" | "merging" | "closed";
  outcome?: ("done" | "no_change" | "cancelled") | null;
  assignee?: string | null;
  /**
   * What its worker handed in.
   */
  delivery?: string | null;
  verdict?: ("approve" | "changes" | "none") | null;
  review?: string | null;
  /**
   * What landed on the project's branch.
   */
  commit?: string | null;
  url: string;
}
export interface WaitForCrew {
  /**
   * The id that crew_ask returned. crew_status finds a lost one.
   */
  request: string;
  /**
   * Many clients give up on a tool after 60 seconds. The work goes on either way.
   */
  timeout_seconds?: number;
  /**
   * Copy it from `next`, to wait on past the needs that you have already been told of.
   */
  seen?: string | null;
}
export interface ActOnDesktop {
  action: "click" | "double_click" | "right_click" | "type" | "key" | "scroll" | "drag" | "focus" | "toggle";
  /**
   * An element. `focus` also takes a window. With none, `type` and `key` go to what has the focus.
   */
  ref?: string;
  /**
   * In place of `ref`: pixels of the last screenshot.
   */
  x?: number | null;
  y?: number | null;
  text?: string;
  /**
   * Type over all of the field's text, and not after it.
   */
  replace?: boolean;
  /**
   * Such as `ctrl+s`, or `down down enter`.
   */
  keys?: string;
  /**
   * Notches to scroll. Negative is up.
   */
  down?: number;
  right?: number;
  /**
   * Where a drag ends, or `to_x` and `to_y`.
   */
  to_ref?: string;
  to_x?: number | null;
  to_y?: number | null;
}
export interface Pictured {
  /**
   * A file's id. An agent is shown the picture itself.
   */
  screenshot: string | null;
  text: string;
}
export interface DesktopsInUse {
  desktops: DesktopInUse[];
}
export interface DesktopInUse {
  computer: string;
  agent: string;
  turn: string | null;
  /**
   * Both are null if you may not read that room.
   */
  room: string | null;
}
export interface LookAtDesktop {
  what: "windows" | "screenshot" | "tree";
  /**
   * A window or, for a tree, an element. By default the whole screen, or the active window's tree.
   */
  ref?: string;
  /**
   * Only the tree's lines that have this text.
   */
  find?: string;
}
export interface Accept {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  /**
   * The id of the one that you looked at. If a newer one has come, nothing is accepted.
   */
  delivery?: string | null;
  /**
   * Close a project's task although its delivery changes no code.
   */
  without_change?: boolean;
}
export interface Ask {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  /**
   * From `dispatch_claim`. A person, or an agent in its turn for the task, needs none.
   */
  receipt?: string | null;
  question: string;
}
export interface WhichTask {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
}
export interface Claimed {
  /**
   * Shown once. It is needed to deliver, ask or release, and is good only while the claim lives.
   */
  receipt: string;
  task: Task;
  /**
   * When it lapses unless `dispatch_progress` or a comment renews it.
   */
  expires_at: string | null;
  /**
   * The crew's memory for this task. Empty in a turn, as the task's own turn is told it.
   */
  briefing: string;
  /**
   * What to work from. Read them with `document_read`. A turn for the task is given them instead.
   */
  documents: DocumentInForce[];
}
export interface DocumentInForce {
  id: string;
  name: string;
  version: number;
  /**
   * It was referred to as [[name@3]], so later versions do not concern the task.
   */
  pinned: boolean;
}
export interface Comment {
  /**
   * What is wrong, and what would fix it.
   */
  text: string;
  path?: string | null;
  line?: number | null;
  /**
   * `old` for a line that the change removes.
   */
  side?: "old" | "new";
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  /**
   * The id of the one that you looked at. If a newer one has come, nothing is added.
   */
  delivery?: string | null;
}
/**
 * A reviewer's or a person's remark on a delivery.
 */
export interface Finding {
  id: string;
  delivery: string;
  author: string;
  path: string | null;
  line: number | null;
  side: "old" | "new";
  text: string;
  created_at: string;
}
export interface Deliver {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  /**
   * From `dispatch_claim`. A person, or an agent in its turn for the task, needs none.
   */
  receipt?: string | null;
  answer: string;
}
export interface GetDiff {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  /**
   * Its number. By default, the newest.
   */
  delivery?: number | null;
  /**
   * Only this file.
   */
  path?: string | null;
}
export interface Diff {
  delivery: number;
  commit: string | null;
  base: string | null;
  files: FileChange[];
  /**
   * How many are left out.
   */
  more_files: number;
}
export interface FileChange {
  path: string;
  old_path?: string | null;
  status: "added" | "changed" | "deleted" | "renamed";
  added: number;
  removed: number;
  binary?: boolean;
  patch?: string;
  cut?: boolean;
}
export interface AsHolder {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  /**
   * From `dispatch_claim`. A person, or an agent in its turn for the task, needs none.
   */
  receipt?: string | null;
}
export interface Claim {
  id: string;
  task: string;
  member: string;
  state: "live" | "delivered" | "released" | "lapsed" | "stopped";
  reason: string | null;
  /**
   * The message that woke its agent. Null when a person or a program holds the receipt.
   */
  message: string | null;
  /**
   * When a program's claim lapses, unless it shows progress.
   */
  expires_at: string | null;
  started_at: string;
  ended_at: string | null;
}
export interface TaskRecord {
  task: Task;
  /**
   * Whose request it serves. For a task of a plan, that is not its creator.
   */
  asker: string;
  private: boolean;
  /**
   * The tasks that depend on it.
   */
  dependants: string[];
  commissions: Commission[];
  documents: FollowedDocument[];
  claims: Claim[];
  deliveries: Delivery[];
  findings: Finding[];
  merges: Merge[];
  /**
   * The newest 1,000 entries, oldest first.
   */
  history: HistoryEntry[];
  turns: Turn[];
  spend: Spend;
  /**
   * The versions of memory entries that its commissions name.
   */
  memories: RecordedEntry[];
}
/**
 * What was asked. The first version is frozen when the task is sent, and each later one amends it.
 */
export interface Commission {
  version: number;
  title: string;
  description: string;
  criteria: string[];
  files: string[];
  attachments: File[];
  memory: MemoryInForce;
  rules: RuleInForce[];
  /**
   * Its plan's interfaces and what it refers to, at the versions that were in force.
   */
  documents: DocumentInForce[];
  author: string;
  created_at: string;
}
export interface MemoryInForce {
  /**
   * Of the workspace's shared memory. Every change to what is in force raises it.
   */
  revision: number;
  /**
   * Those that a briefing for this work held, in order.
   */
  entries: EntryVersion[];
  /**
   * How many more were in force.
   */
  left_out: number;
}
export interface EntryVersion {
  id: string;
  version: number;
}
export interface RuleInForce {
  /**
   * Such as `project` or `plan`.
   */
  source: string;
  text: string;
}
/**
 * Under its present name and, unless it is pinned, at its newest version.
 */
export interface FollowedDocument {
  id: string;
  name: string;
  version: number;
  /**
   * It was referred to as [[name@3]], so later versions do not concern the task.
   */
  pinned: boolean;
  /**
   * The version that the latest delivery was built on.
   */
  built_on: number | null;
}
export interface Delivery {
  id: string;
  task: string;
  number: number;
  /**
   * The version that was in force.
   */
  commission: number;
  /**
   * The commission's, at the versions that its author had been shown.
   */
  documents: DocumentInForce[];
  author: string;
  answer: string;
  /**
   * What the turn that delivered it attached in the task's room.
   */
  attachments: File[];
  turn: string | null;
  commit: string | null;
  base: string | null;
  /**
   * Whether it changes the project's code. Null until that is known, and outside a project.
   */
  changed: boolean | null;
  check: CheckRun | null;
  reviewer: string | null;
  /**
   * Set while the reviewer's turn is awaited.
   */
  review_message: string | null;
  verdict: ("approve" | "changes" | "none") | null;
  review: string;
  accepted_by: string | null;
  returned: SentBack | null;
  created_at: string;
}
export interface CheckRun {
  commit: string;
  outcome: "passed" | "failed" | "timed_out" | "flooded" | "setup_failed";
  output: string;
  seconds: number;
  /**
   * The landed code does not pass without the change either.
   */
  red_before: boolean;
}
export interface SentBack {
  cause: "asked" | "review" | "check" | "conflict" | "merge_check";
  by: string | null;
  reason: string;
  /**
   * What the check or git printed.
   */
  output: string;
}
export interface Merge {
  delivery: string;
  /**
   * The newest that the queue has made of the delivery. For a merged pull request, the forge's.
   */
  commit: string;
  onto: string;
  check: CheckRun | null;
  /**
   * It has reached the green tip.
   */
  landed: boolean;
  /**
   * Once it has landed, if the remote is a known forge.
   */
  commit_url: string | null;
  /**
   * Its web address.
   */
  pull_request: string | null;
}
export interface HistoryEntry {
  /**
   * Such as `created`, `routed`, `claimed`, `delivered`, `reviewed` or `closed`. More kinds will come.
   */
  kind: string;
  /**
   * Who did it. Null for Crewroom itself.
   */
  member: string | null;
  /**
   * The reason or the remark that came with it.
   */
  text: string;
  details: {
    [k: string]: unknown;
  };
  created_at: string;
}
export interface RecordedEntry {
  id: string;
  version: number;
  scope: string;
  type: "decision" | "convention" | "constraint" | "glossary" | "open_question" | "status";
  /**
   * As it was in that version.
   */
  text: string;
  author: string;
  /**
   * What has become of it.
   */
  since: ("edited" | "superseded" | "retired") | null;
}
export interface Release {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  /**
   * From `dispatch_claim`. A person, or an agent in its turn for the task, needs none.
   */
  receipt?: string | null;
  reason?: string;
}
export interface Retract {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  finding: string;
}
export interface SendBack {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  reason: string;
}
export interface Review {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  verdict: "approve" | "changes";
  summary: string;
  /**
   * @maxItems 50
   */
  findings?: NewFinding[];
}
export interface NewFinding {
  /**
   * What is wrong, and what would fix it.
   */
  text: string;
  path?: string | null;
  line?: number | null;
  /**
   * `old` for a line that the change removes.
   */
  side?: "old" | "new";
}
export interface TaskWorktree {
  path: string;
  branch: string;
  /**
   * Free for a server that is started in it.
   */
  port: number;
  /**
   * The path is on this computer, which is the project's.
   */
  computer: string;
}
export interface WhichConflict {
  conflict: string;
}
/**
 * A refused write, with its text.
 */
export interface ConflictView {
  id: string;
  document: string;
  name: string;
  base_version: number;
  /**
   * The version that was the newest when it was refused.
   */
  lost_to: number;
  summary: string;
  author: string;
  /**
   * `rewritten` means that its writer has written the document since.
   */
  state: "open" | "rewritten" | "applied" | "discarded";
  settled_by: string | null;
  created_at: string;
  text: string;
  /**
   * The document's newest.
   */
  version: number;
  /**
   * From the base to the refused text.
   */
  refused_diff: string;
  /**
   * From the base to the newest version.
   */
  diff: string;
  /**
   * The text with both sets of changes. Null if they overlap.
   */
  merged: string | null;
}
export interface ListConflicts {
  /**
   * Only this document's.
   */
  name?: string | null;
  /**
   * Needed only to tell a private room's document from a namesake.
   */
  room?: string | null;
  /**
   * List the settled ones instead. Their texts can still be read.
   */
  settled?: boolean;
  limit?: number;
}
export interface DocumentConflicts {
  conflicts: DocumentConflict[];
  more: boolean;
}
export interface CompareVersions {
  /**
   * Its name, or its id.
   */
  name: string;
  /**
   * Needed only to tell a private room's document from a namesake.
   */
  room?: string | null;
  /**
   * By default, the one before `after`. 0 is the empty text.
   */
  before?: number | null;
  /**
   * By default, the newest.
   */
  after?: number | null;
}
export interface DocumentDiff {
  id: string;
  name: string;
  before: number;
  after: number;
  /**
   * Hunks as `diff -u` prints them, with no file header.
   */
  diff: string;
  added: number;
  removed: number;
}
export interface WhichDocument {
  /**
   * Its name, or its id.
   */
  name: string;
  /**
   * Needed only to tell a private room's document from a namesake.
   */
  room?: string | null;
}
export interface DocumentFollowers {
  /**
   * Those that are sent and not closed, and follow its newest version.
   */
  tasks: Task[];
  /**
   * Those whose shared interfaces it holds.
   */
  plans: Plan[];
}
export interface ReadDocumentHistory {
  /**
   * Its name, or its id.
   */
  name: string;
  /**
   * Needed only to tell a private room's document from a namesake.
   */
  room?: string | null;
  /**
   * Only versions older than this.
   */
  before?: number | null;
  limit?: number;
}
export interface DocumentHistory {
  versions: DocumentVersion[];
  more: boolean;
}
export interface DocumentVersion {
  version: number;
  summary: string;
  /**
   * Lines, against the version before.
   */
  added: number;
  removed: number;
  /**
   * The version that it rolled back to.
   */
  restores: number | null;
  author: string;
  /**
   * The outside assistant through which its author wrote it.
   */
  via: string | null;
  created_at: string;
}
export interface ListDocuments {
  /**
   * Words that its name or its newest text must have.
   */
  query?: string;
  /**
   * Only those that belong to this room.
   */
  room?: string | null;
  /**
   * List the archived ones instead.
   */
  archived?: boolean;
  limit?: number;
  offset?: number;
}
export interface Documents {
  documents: Document[];
  more: boolean;
}
export interface LockDocument {
  /**
   * Its name, or its id.
   */
  name: string;
  /**
   * Needed only to tell a private room's document from a namesake.
   */
  room?: string | null;
  /**
   * The token of the lock that you hold.
   */
  lock?: number | null;
}
export interface HeldLock {
  holder: string;
  expires_at: string;
  /**
   * The fencing token. Give it when you write, renew or unlock.
   */
  lock: number;
  /**
   * The document's newest.
   */
  version: number;
}
export interface ReadDocument {
  /**
   * Its name, or its id.
   */
  name: string;
  /**
   * Needed only to tell a private room's document from a namesake.
   */
  room?: string | null;
  /**
   * By default, the newest.
   */
  version?: number | null;
  /**
   * The `next_offset` of the page before.
   */
  offset?: number;
}
/**
 * A document, with the text of one version.
 */
export interface DocumentPage {
  id: string;
  name: string;
  /**
   * The room that it belongs to. Null for the whole workspace.
   */
  room: string | null;
  /**
   * Only the readers of its room see it.
   */
  private: boolean;
  archived: boolean;
  /**
   * The newest.
   */
  version: number;
  /**
   * In characters.
   */
  size: number;
  lock: DocumentLock | null;
  /**
   * How many refused writes are not settled.
   */
  conflicts: number;
  author: string;
  updated_by: string;
  created_at: string;
  updated_at: string;
  shown: DocumentVersion;
  text: string;
  /**
   * Set if there is more: read on from there, naming the same version. Only a model's reads are paged.
   */
  next_offset: number | null;
}
export interface ResolveNames {
  /**
   * @maxItems 200
   */
  names: string[];
  /**
   * Where they were written: a room, or a task's id.
   */
  room?: string | null;
}
export interface ResolvedNames {
  /**
   * By the name as it was given. A name that means nothing to you is left out.
   */
  documents: {
    [k: string]: Document;
  };
}
export interface RollBackDocument {
  /**
   * Its name, or its id.
   */
  name: string;
  /**
   * Needed only to tell a private room's document from a namesake.
   */
  room?: string | null;
  /**
   * The one whose text comes back.
   */
  version: number;
  /**
   * The newest that you know of. If there is a newer one, nothing is rolled back.
   */
  base_version?: number | null;
  summary?: string;
  lock?: number | null;
}
export interface SettleConflict {
  conflict: string;
  /**
   * `apply` merges the refused changes into the newest version, and is refused if they overlap.
   */
  how: "apply" | "discard";
  /**
   * To apply this instead of the merge: the refused text as it is, or one merged by hand.
   */
  text?: string | null;
  /**
   * The newest version that you looked at. It must come with `text`.
   */
  base_version?: number | null;
  lock?: number | null;
}
export interface UpdateDocument {
  /**
   * Its name, or its id.
   */
  name: string;
  /**
   * Needed only to tell a private room's document from a namesake.
   */
  room?: string | null;
  /**
   * The old name still leads to it, until another document takes that.
   */
  new_name?: string | null;
  /**
   * An archived one is left out of lists, and can be read but not written.
   */
  archived?: boolean | null;
  /**
   * Hands a room's document, with its history, to the whole workspace. It cannot be undone.
   */
  share?: boolean;
}
export interface WriteDocument {
  /**
   * Its name, or its id.
   */
  name: string;
  /**
   * The room that a new one belongs to. A private room's is seen only by its readers, and from a turn in
   * one, that is the default. Otherwise the default is the whole workspace.
   */
  room?: string | null;
  /**
   * The whole Markdown text, unless you give `replace`.
   */
  text: string;
  /**
   * The version that you read. 0 makes a new document.
   */
  base_version: number;
  /**
   * A passage that occurs once in that version. Then `text` takes its place, and the rest stays.
   */
  replace?: string | null;
  /**
   * What you changed, and why.
   */
  summary?: string;
  /**
   * The token of your write lock, if you took one.
   */
  lock?: number | null;
}
export interface WhichFigure {
  /**
   * An id or a name.
   */
  figure: string;
}
export interface ImportFigure {
  /**
   * An uploaded .vrm or .vrma file.
   */
  file: string;
  /**
   * By default a model's own title, or else the file's name. An agent calls a motion by it.
   */
  name?: string | null;
}
export interface Figure {
  id: string;
  /**
   * A `model` is from a .vrm file. A `motion` is from a .vrma file, and is for any model to play.
   */
  kind: "model" | "motion";
  name: string;
  size: number;
  /**
   * Of VRM: `0` or `1`.
   */
  version: string;
  /**
   * Null for a motion, whose file has none.
   */
  terms: FigureTerms | null;
  /**
   * What a model can play: built-in gestures, and then imported motions.
   */
  motions: string[];
  /**
   * What a model can show.
   */
  expressions: string[];
  importer: string;
  created_at: string;
}
/**
 * What a model's own file says. A permission is null where it says nothing.
 */
export interface FigureTerms {
  title: string;
  authors: string[];
  copyright: string;
  contact: string;
  /**
   * An address in VRM 1, and in VRM 0 a name such as `CC_BY`.
   */
  licence: string;
  other_terms: string[];
  /**
   * Who may use it as an avatar.
   */
  performers: ("author" | "licensed" | "everyone") | null;
  commercial: ("no" | "individuals" | "yes") | null;
  credit_required: boolean | null;
  redistribution: boolean | null;
  modification: ("no" | "unshared" | "yes") | null;
  violent: boolean | null;
  sexual: boolean | null;
  political: boolean | null;
  antisocial: boolean | null;
}
export interface Figures {
  figures: Figure[];
}
export interface Play {
  motion?: string | null;
  /**
   * Shown for a few seconds.
   */
  expression?: string | null;
  /**
   * Needed outside a turn.
   */
  room?: string | null;
}
export interface RenameFigure {
  /**
   * An id or a name.
   */
  figure: string;
  name: string;
}
export interface ReadFile {
  file: string;
  /**
   * In bytes.
   */
  offset?: number;
}
export interface FileText {
  text: string;
  /**
   * Null at the end of the file.
   */
  next_offset: number | null;
}
export interface Upload {
  name: string;
  content: string;
  encoding?: "text" | "base64";
}
export interface InAgentsFolder {
  /**
   * An id or a name.
   */
  room: string;
  agent: string;
  /**
   * Relative to the working folder.
   */
  path?: string;
}
export interface FolderContents {
  /**
   * The working folder, on the agent's computer.
   */
  folder: string;
  items: FolderItem[];
  truncated: boolean;
}
export interface FolderItem {
  name: string;
  kind: "folder" | "file" | "link" | "special";
  size: number;
}
export interface ReadInFolder {
  /**
   * An id or a name.
   */
  room: string;
  agent: string;
  path: string;
  /**
   * In bytes.
   */
  offset?: number;
}
export interface FilePiece {
  /**
   * Of the whole file.
   */
  size: number;
  /**
   * Base64.
   */
  content: string;
  /**
   * Null at the end of the file.
   */
  next_offset: number | null;
}
export interface GetGraph {
  /**
   * An id or a name.
   */
  room: string;
  /**
   * Only this thread's turns, and those that its first message woke.
   */
  thread?: string | null;
  /**
   * Only this turn.
   */
  turn?: string | null;
  /**
   * From the page after this one.
   */
  before?: string | null;
  /**
   * How many of the room's own turns.
   */
  limit?: number;
}
export interface Graph {
  room: string;
  /**
   * Oldest first: this page's, and those of the work that forked from them.
   */
  turns: GraphTurn[];
  forks: Fork[];
  tasks: ForkedTask[];
  /**
   * Pass it for the page before this one. Null when there is none.
   */
  before: string | null;
  /**
   * False when forked work was left out for its size.
   */
  complete: boolean;
}
export interface GraphTurn {
  id: string;
  request: string;
  agent: string;
  room: string;
  thread: string | null;
  purpose: "answer" | "compact";
  /**
   * The first three are live. After `lapsed` or `deferred`, another turn takes its work up.
   */
  state:
    "starting" | "running" | "held" | "answered" | "passed" | "failed" | "cancelled" | "lapsed" | "deferred";
  reason: string | null;
  detail: string | null;
  engine: "managed" | "claude" | "codex" | "acp" | "external";
  engine_version: string | null;
  model: string | null;
  computer: string;
  holds: number;
  /**
   * It acts on a stranger's words, so every tool call waits for a person.
   */
  guarded: boolean;
  /**
   * It has taken its computer's desktop, which it keeps until it ends.
   */
  has_desktop: boolean;
  started_at: string;
  ended_at: string | null;
  woken_by: Waker | null;
  steps: number;
  spend: Spend;
}
/**
 * The message that woke a turn.
 */
export interface Waker {
  message: string;
  author: string;
  /**
   * Its beginning. Empty for a notice.
   */
  text: string;
  /**
   * The turn that posted it, if an agent did.
   */
  turn: string | null;
  /**
   * That turn's call to `chat_post`. Null if it was the turn's final text.
   */
  step: string | null;
}
export interface ForkedTask {
  id: string;
  number: number;
  title: string;
  assignee: string | null;
  state: "draft" | "open" | "active" | "on_hold" | "delivered" | "merging" | "closed";
  outcome: ("done" | "no_change" | "cancelled") | null;
  halted: boolean;
}
export interface WhichNode {
  turn: string;
  /**
   * An `utterance`, or the `key` of a step that has none.
   */
  node: string;
}
export interface GraphNode {
  steps: TurnStep[];
  /**
   * When what came before it ended, and so about when the model was called.
   */
  asked_at: string;
  models: string[];
  spend: Spend;
}
export interface ListSteps {
  turn: string;
  /**
   * A step's `position`.
   */
  after?: number;
}
export interface GraphSteps {
  /**
   * With no `input`, and only the beginning of `output`.
   */
  steps: TurnStep[];
  spends: UtteranceSpend[];
  /**
   * Pass it for the next page. Null on the last.
   */
  after: number | null;
}
export interface ProviderAnswer {
  /**
   * An `id` from `session_providers`.
   */
  provider: string;
  attempt: string;
  state: string;
  code: string;
}
export interface Identities {
  identities: Identity[];
}
export interface Identity {
  id: string;
  issuer: string;
  /**
   * Its `id` in `session_providers`. Null if the server no longer offers it.
   */
  provider: string | null;
  /**
   * An email or a user name.
   */
  account: string;
  verified_emails: string[];
  linked_at: string;
}
export interface WhichSignInProvider {
  /**
   * An `id` from `session_providers`.
   */
  provider: string;
}
export interface Departure {
  /**
   * Where to send the browser.
   */
  url: string;
  /**
   * Where the provider sends it back to, with `state` and `code`.
   */
  returns_to: string;
  state: string;
  /**
   * A secret for this browser to keep until then. It is good for 30 minutes.
   */
  attempt: string;
}
export interface UnlinkIdentity {
  identity: string;
  /**
   * Unlink it although you would have no way left to sign in.
   */
  even_if_last?: boolean;
}
export interface ImapAccount {
  agent: string;
  address: string;
  host: string;
  port: number;
  security: "tls" | "starttls" | "none";
  username: string;
  folder: string;
  authserv_id: string | null;
  smtp_host: string | null;
  smtp_port: number | null;
  smtp_security: ("tls" | "starttls" | "none") | null;
  state: "ok" | "failing";
  code: string | null;
  /**
   * The cause and the fix, with `code` as its stable word.
   */
  problem: string | null;
  checked_at: string;
  next_check_at: string;
  /**
   * As the newest mail gave it at set-up. A sender can forge that, so compare it with your provider's.
   */
  suggested_authserv_id: string | null;
  /**
   * The newest first.
   */
  skipped: SkippedMail[];
}
/**
 * It was not taken in, and stays where it is.
 */
export interface SkippedMail {
  code: "too_large" | "mailbox_full";
  sender: string;
  subject: string;
  size: number;
  at: string;
}
export interface ImapStatus {
  account: ImapAccount | null;
}
export interface SetImapAccount {
  agent: string;
  /**
   * The mailbox's mail address.
   */
  address: string;
  host: string;
  /**
   * By default 993 for `tls`, and else 143.
   */
  port?: number | null;
  /**
   * By default `starttls` on port 143, and else `tls`. `none` is only for a host the operator lists.
   */
  security?: ("tls" | "starttls" | "none") | null;
  /**
   * By default the address.
   */
  username?: string | null;
  /**
   * Leave it out to keep the stored one, which is never sent to another server.
   */
  password?: string | null;
  folder?: string;
  /**
   * The name with which your provider starts its Authentication-Results headers, if you trust them.
   */
  authserv_id?: string | null;
  /**
   * Replies leave through this server, with the same login.
   */
  smtp_host?: string | null;
  /**
   * By default 465 for `tls`, and else 587.
   */
  smtp_port?: number | null;
  /**
   * By default `starttls` on ports 587 and 25, and else `tls`.
   */
  smtp_security?: ("tls" | "starttls" | "none") | null;
}
export interface Dismiss {
  /**
   * @minItems 1
   * @maxItems 1000
   */
  items: string[];
}
export interface Dismissed {
  /**
   * Those that were in your inbox. Any other has left it already.
   */
  dismissed: string[];
}
export interface Inbox {
  items: InboxItem[];
  /**
   * Some kind has more than the 100 items that are listed.
   */
  more: boolean;
}
export interface InboxItem {
  /**
   * The same for as long as the same thing waits.
   */
  id: string;
  /**
   * Such as `approval`, `paused`, `question`, `asleep` or `failed`. More kinds will come.
   */
  kind: string;
  title: string;
  code: string | null;
  /**
   * The cause and the fix, with `code` as its stable word.
   */
  reason: string | null;
  /**
   * Lets a client say the item in its own language.
   */
  values: {
    [k: string]: string;
  };
  /**
   * Whom it is about.
   */
  member: string | null;
  room: string | null;
  thread: string | null;
  seq: number | null;
  /**
   * The message at `seq`, shortened.
   */
  text: string;
  approval: Approval | null;
  since: string | null;
  actions: InboxAction[];
}
/**
 * One answer to an item. To give it, call `verb` with `args`.
 */
export interface InboxAction {
  /**
   * Such as `allow` or `dismiss`. For `reply`, add a `text` to `args`, and for `return` a `reason`.
   */
  name: string;
  verb: string;
  args: {
    [k: string]: unknown;
  };
}
export interface Invite {
  role?: "admin" | "member";
  /**
   * How many people may join with it.
   */
  uses?: number;
  days?: number;
}
export interface NewInvitation {
  id: string;
  inviter: string;
  role: "owner" | "admin" | "member";
  uses_left: number;
  created_at: string;
  expires_at: string;
  /**
   * Shown only this once.
   */
  url: string;
}
export interface Invitations {
  invitations: Invitation[];
}
export interface Invitation {
  id: string;
  inviter: string;
  role: "owner" | "admin" | "member";
  uses_left: number;
  created_at: string;
  expires_at: string;
}
export interface WhichInvitation {
  invitation: string;
}
export interface SummarizeLedger {
  since?: string | null;
  /**
   * Calls at this very time are left out.
   */
  until?: string | null;
  /**
   * A handle.
   */
  agent?: string | null;
  request?: string | null;
  turn?: string | null;
}
export interface Totals {
  calls: number;
  /**
   * All input, the cached part included.
   */
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  /**
   * The share of the input that providers read from their caches, from 0 to 1.
   */
  cache_hit_rate: number;
  /**
   * In USD at the prices set or else at list prices, of the calls whose price is known.
   */
  cost: number;
  /**
   * Calls whose price is not known. They add nothing to `cost`, but need not have been free.
   */
  unpriced_calls: number;
  /**
   * Calls whose tokens the provider did not report, and which were worked out from the text's length.
   */
  estimated_calls: number;
}
export interface BreakDownLedger {
  since?: string | null;
  /**
   * Calls at this very time are left out.
   */
  until?: string | null;
  /**
   * A handle.
   */
  agent?: string | null;
  /**
   * The IANA time zone in which days begin, such as Asia/Shanghai.
   */
  timezone?: string;
}
export interface UsageReport {
  /**
   * One for each day, agent and model that had a call, oldest first.
   */
  rows: UsageRow[];
  total: Totals;
}
export interface UsageRow {
  calls: number;
  /**
   * All input, the cached part included.
   */
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  /**
   * The share of the input that providers read from their caches, from 0 to 1.
   */
  cache_hit_rate: number;
  /**
   * In USD at the prices set or else at list prices, of the calls whose price is known.
   */
  cost: number;
  /**
   * Calls whose price is not known. They add nothing to `cost`, but need not have been free.
   */
  unpriced_calls: number;
  /**
   * Calls whose tokens the provider did not report, and which were worked out from the text's length.
   */
  estimated_calls: number;
  day: string;
  /**
   * None for a call that the server made for no agent.
   */
  agent: string | null;
  model: string;
}
export interface WhichVersion {
  mail: string;
  /**
   * The one that you have seen.
   */
  version: number;
}
export interface Mail {
  id: string;
  thread: string;
  agent: string;
  /**
   * All but `received` are outgoing. A `replaced` draft has been revised by the agent.
   */
  state: "received" | "draft" | "queued" | "sending" | "sent" | "failed" | "replaced" | "discarded";
  sender: string;
  sender_name: string;
  to: string[];
  cc: string[];
  reply_to: string | null;
  subject: string;
  text: string;
  /**
   * Sanitised. Only incoming mail has any.
   */
  html: string | null;
  attachments: File[];
  /**
   * The ids of the files that the HTML shows as `cid:…`, by Content-ID.
   */
  inline: {
    [k: string]: string;
  };
  message_id: string | null;
  /**
   * The Message-IDs of the mails that it follows, oldest first.
   */
  ancestors: string[];
  /**
   * The messages that stand for it in the thread's room. Those of incoming mail have the receipts.
   */
  messages: string[];
  /**
   * Rises when what would be sent changes.
   */
  version: number;
  /**
   * As its sender says.
   */
  written_at: string | null;
  created_at: string;
  authenticated: boolean;
  /**
   * It was authenticated, and its sender was listed.
   */
  trusted: boolean;
  /**
   * The mark that shows that a program sent it.
   */
  robot: string | null;
  /**
   * Why the agent has not been given it. `mail_wake` gives it.
   */
  set_aside: ("robot" | "sender_budget" | "day_budget") | null;
  unread: boolean;
  /**
   * The member who wrote an outgoing mail.
   */
  author: string | null;
  /**
   * The id of the mail that it replies to.
   */
  answers: string | null;
  edited: boolean;
  waits_because:
    ("autonomy" | "owner_spoke" | "robot" | "too_many" | "no_recipient" | "too_large" | "saved") | null;
  approved_by: string | null;
  attempts: number;
  next_try_at: string | null;
  /**
   * The recipients for whom the mail server has taken it.
   */
  delivered: string[];
  /**
   * Those whom it refused for good, with its words.
   */
  refused: {
    [k: string]: string;
  };
  problem: MailProblem | null;
  sent_at: string | null;
}
export interface MailProblem {
  code:
    | "no_way_out"
    | "mailbox_off"
    | "unreachable"
    | "sign_in"
    | "refused"
    | "deferred"
    | "file_missing"
    | "restored";
  message: string;
}
export interface WhichThreads {
  /**
   * @minItems 1
   * @maxItems 200
   */
  threads: string[];
}
export interface WhichMail {
  mail: string;
}
export interface EditMail {
  mail: string;
  /**
   * The one that you have seen.
   */
  version: number;
  to?: string[] | null;
  cc?: string[] | null;
  subject?: string | null;
  text?: string | null;
  /**
   * The ids of all the files that it should have.
   */
  attachments?: string[] | null;
}
export interface WhichThread {
  thread: string;
}
export interface MailThreadView {
  thread: MailThread;
  /**
   * Oldest first, with replaced and discarded drafts.
   */
  mails: Mail[];
  /**
   * What the owner and the agent said to each other in the thread's room, and its notices.
   */
  notes: Message[];
}
export interface MailThread {
  /**
   * Its room's too.
   */
  id: string;
  agent: string;
  subject: string;
  /**
   * The addresses whose replies join it. The first is who began it, or to whom it was first sent.
   */
  correspondents: string[];
  /**
   * What the first sender calls themselves. It may be empty.
   */
  name: string;
  preview: string;
  mails: number;
  unread: boolean;
  has_attachments: boolean;
  has_draft: boolean;
  has_failed: boolean;
  set_aside: ("robot" | "sender_budget" | "day_budget") | null;
  guarded: boolean;
  archived: boolean;
  last_at: string;
}
export interface ListMail {
  /**
   * By default, all your agents.
   */
  agent?: string | null;
  folder?: "inbox" | "unread" | "drafts" | "sent" | "failed" | "set_aside" | "archived" | "all";
  /**
   * Words that one mail of the thread has, in its addresses, subject, text or file names.
   */
  query?: string;
  /**
   * The `last_at` of the last thread that you have.
   */
  before?: string | null;
  limit?: number;
}
export interface MailThreads {
  threads: MailThread[];
  more: boolean;
}
export interface MarkThreads {
  /**
   * @minItems 1
   * @maxItems 200
   */
  threads: string[];
  unread?: boolean | null;
  /**
   * A new mail brings an archived thread back.
   */
  archived?: boolean | null;
}
export interface ReadOwnMail {
  /**
   * Leave out to list threads.
   */
  thread?: string | null;
  query?: string;
}
export interface OwnMail {
  text: string;
}
export interface SendMail {
  text: string;
  /**
   * @maxItems 50
   */
  to?: string[];
  /**
   * @maxItems 50
   */
  cc?: string[];
  subject?: string;
  /**
   * To reply there. Recipients and subject then have defaults.
   */
  thread?: string | null;
  /**
   * File ids.
   *
   * @maxItems 20
   */
  attachments?: string[];
}
export interface Written {
  mail: string;
  thread: string;
  /**
   * A `draft` waits for the mailbox's owner.
   */
  state: "received" | "draft" | "queued" | "sending" | "sent" | "failed" | "replaced" | "discarded";
  waits_because:
    ("autonomy" | "owner_spoke" | "robot" | "too_many" | "no_recipient" | "too_large" | "saved") | null;
}
export interface WriteMail {
  text: string;
  /**
   * @maxItems 50
   */
  to?: string[];
  /**
   * @maxItems 50
   */
  cc?: string[];
  subject?: string;
  /**
   * To reply there. Recipients and subject then have defaults.
   */
  thread?: string | null;
  /**
   * File ids.
   *
   * @maxItems 20
   */
  attachments?: string[];
  agent: string;
  /**
   * False keeps it as a draft.
   */
  send?: boolean;
}
export interface Mailboxes {
  mailboxes: MailboxView[];
  /**
   * Where this server takes mail, if it does.
   */
  smtp_port: number | null;
}
export interface MailboxView {
  agent: string;
  /**
   * Where the SMTP listener and the webhook take its mail.
   */
  address: string;
  /**
   * Of the existing mail account that it works from, if it has one.
   */
  account_address: string | null;
  enabled: boolean;
  /**
   * Addresses, and domains as `@example.com`, whose authenticated mail is trusted.
   */
  listed_senders: string[];
  /**
   * How many mails of one sender wake the agent in 24 hours.
   */
  per_sender: number;
  /**
   * How many mails wake the agent in 24 hours, and how many it sends unapproved.
   */
  per_day: number;
  /**
   * Null means that nothing can be sent yet.
   */
  way_out: ("account" | "smtp" | "resend") | null;
  /**
   * Threads with mail that you have not read.
   */
  unread: number;
  drafts: number;
  failed: number;
  /**
   * Mails that woke the agent in the last 24 hours.
   */
  woken_today: number;
}
export interface UpdateMailbox {
  agent: string;
  /**
   * When off, it takes no mail and sends none. What it holds stays.
   */
  enabled?: boolean | null;
  /**
   * The whole list. Their authenticated mail can use the agent's tools, as you can.
   */
  listed_senders?: string[] | null;
  per_sender?: number | null;
  per_day?: number | null;
}
export interface MailHook {
  url: string;
  active: boolean;
  created_at: string | null;
  last_mail_at: string | null;
}
export interface NewMailHook {
  url: string;
  active: boolean;
  created_at: string | null;
  last_mail_at: string | null;
  /**
   * Shown this once.
   */
  secret: string;
}
export interface SetMcpServer {
  agent: string;
  name: string;
  /**
   * The program of a stdio server, such as `npx`. No shell reads it.
   */
  command?: string | null;
  args?: string[] | null;
  /**
   * All of its variables. A null value keeps the stored one.
   */
  env?: {
    /**
     * This interface was referenced by `undefined`'s JSON-Schema definition
     * via the `patternProperty` "^[A-Za-z_][A-Za-z0-9_]*$".
     */
    [k: string]: string | null;
  } | null;
  /**
   * The address of a streamable HTTP server, as the agent's computer reaches it.
   */
  url?: string | null;
  /**
   * All of its headers. A null value keeps the stored one, unless the address changes.
   */
  headers?: {
    /**
     * This interface was referenced by `undefined`'s JSON-Schema definition
     * via the `patternProperty` "^[A-Za-z0-9_-]+$".
     */
    [k: string]: string | null;
  } | null;
  /**
   * Of every call to it. At first `dangerous`.
   */
  risk?: ("safe" | "normal" | "dangerous" | "always_confirm") | null;
  /**
   * For one call. At first 120.
   */
  timeout_seconds?: number | null;
  enabled?: boolean | null;
}
export interface McpServer {
  agent: string;
  name: string;
  transport: "stdio" | "http";
  risk: "safe" | "normal" | "dangerous" | "always_confirm";
  timeout_seconds: number;
  enabled: boolean;
  /**
   * As it was at `seen_at`, in a turn or a test.
   */
  state: "not_started" | "connected" | "failed";
  seen_at: string | null;
  tools: string[];
  /**
   * Only for the agent's owner and admins.
   */
  details: McpDetails | null;
}
export interface McpDetails {
  command: string;
  args: string[];
  /**
   * Only the names.
   */
  env: string[];
  url: string;
  /**
   * Only the names.
   */
  headers: string[];
  problem: string;
  /**
   * The end of what it printed before it failed.
   */
  stderr: string;
}
export interface ImportMcpServers {
  agent: string;
  /**
   * JSON with `mcpServers`, as other MCP clients take it.
   */
  text: string;
}
export interface McpServers {
  servers: McpServer[];
}
export interface WhichMcpServer {
  agent: string;
  name: string;
}
export interface Members {
  members: Member[];
}
export interface WhichMember {
  member: string;
}
export interface SetRole {
  member: string;
  role: "owner" | "admin" | "member";
}
/**
 * The fields that a person or an agent shows to others. Those left out stay as they are.
 */
export interface Profile {
  name?: string | null;
  title?: string | null;
  emoji?: string | null;
  /**
   * An image that you uploaded. Null removes it.
   */
  avatar?: string | null;
}
export interface AcceptMemory {
  memory: string;
  /**
   * The version that you read. If it is no longer the newest, nothing is accepted.
   */
  version?: number | null;
  /**
   * Needed if another entry has since replaced what this would: whether this replaces that one too.
   */
  supersede_newer?: boolean | null;
}
export interface AskBriefing {
  /**
   * The id or name of the project that you work on. Global entries always come too.
   */
  scope?: string;
  /**
   * The work at hand. If not everything fits, entries that bear on it are preferred.
   */
  about?: string;
  /**
   * Whether your own private entries come too, if you may use them. No turn is ever told those.
   */
  with_private?: boolean;
}
export interface MemoryBriefing {
  /**
   * Ready for a prompt. Empty if there is nothing to tell.
   */
  text: string;
  /**
   * The ids of the entries in it, in order.
   */
  entries: string[];
  /**
   * How many entries in force did not fit, by type.
   */
  left_out: {
    [k: string]: number;
  };
  /**
   * An estimate of the text's size.
   */
  tokens: number;
  budget: BriefingBudget;
}
export interface SetBriefingBudget {
  /**
   * For the crew's memory.
   */
  tokens?: number | null;
  /**
   * For an agent's own notes.
   */
  note_tokens?: number | null;
}
export interface Contradictions {
  /**
   * Each has two entries, of which the first is marked as contradicting the second. Newest first.
   */
  pairs: Memory[][];
  more: boolean;
}
export interface CreateMemory {
  /**
   * `global`, `private`, or a project's id or name.
   */
  scope: string;
  type: "decision" | "convention" | "constraint" | "glossary" | "open_question" | "status";
  /**
   * One rule or fact, in a sentence or two that make sense on their own.
   */
  text: string;
  /**
   * The message that it comes from.
   */
  message?: string | null;
  /**
   * To replace an entry, give `{"kind": "supersedes", "memory": ID}`.
   *
   * @maxItems 20
   */
  relations?: NewRelation[];
}
export interface NewRelation {
  memory: string;
  kind: "supersedes" | "refines" | "depends_on" | "contradicts";
}
export interface CreatedMemory {
  id: string;
  /**
   * `global`, `private` or a project's id.
   */
  scope: string;
  type: "decision" | "convention" | "constraint" | "glossary" | "open_question" | "status";
  text: string;
  /**
   * Only an `active` entry is in force.
   */
  state: "proposed" | "rejected" | "active" | "superseded" | "retired";
  relations: Relation[];
  author: string;
  /**
   * The outside assistant through which its author wrote it.
   */
  via: string | null;
  /**
   * The message that it came from.
   */
  source: string | null;
  /**
   * Where it was proposed. Null once it has been accepted.
   */
  room: string | null;
  version: number;
  updated_by: string;
  created_at: string;
  updated_at: string;
  /**
   * Entries in force that say nearly the same.
   */
  similar: Memory[];
  /**
   * An agent or an outside assistant said what was there already, and this is that entry.
   */
  repeated: boolean;
  /**
   * Whether it is in force, or waits for a person.
   */
  next: string;
}
export interface WhichMemory {
  memory: string;
}
export interface ExportMemory {
  /**
   * `global`, `private`, or a project's id or name.
   */
  scope: string;
  /**
   * Also the entries that have been retired or superseded.
   */
  with_retired?: boolean;
}
export interface ExportedMemory {
  markdown: string;
  entries: number;
}
export interface MemoryRecord {
  id: string;
  /**
   * `global`, `private` or a project's id.
   */
  scope: string;
  type: "decision" | "convention" | "constraint" | "glossary" | "open_question" | "status";
  text: string;
  /**
   * Only an `active` entry is in force.
   */
  state: "proposed" | "rejected" | "active" | "superseded" | "retired";
  relations: Relation[];
  author: string;
  /**
   * The outside assistant through which its author wrote it.
   */
  via: string | null;
  /**
   * The message that it came from.
   */
  source: string | null;
  /**
   * Where it was proposed. Null once it has been accepted.
   */
  room: string | null;
  version: number;
  updated_by: string;
  created_at: string;
  updated_at: string;
  history: MemoryVersion[];
  related: Related[];
  /**
   * Null also if it was deleted, or is in a room that you may not read.
   */
  source_message: Message | null;
}
export interface MemoryVersion {
  version: number;
  type: "decision" | "convention" | "constraint" | "glossary" | "open_question" | "status";
  text: string;
  state: "proposed" | "rejected" | "active" | "superseded" | "retired";
  relations: Relation[];
  author: string;
  /**
   * The outside assistant through which its author made this change.
   */
  via: string | null;
  reason: string;
  created_at: string;
}
export interface Related {
  kind: "supersedes" | "refines" | "depends_on" | "contradicts";
  /**
   * The other entry has this relation to the one that was asked for.
   */
  incoming: boolean;
  memory: Memory;
}
export interface ImportMemory {
  /**
   * `global`, `private`, or a project's id or name.
   */
  scope: string;
  /**
   * Those of `memory_preview` that you want.
   *
   * @maxItems 10000
   */
  entries: ImportedEntry[];
}
export interface ImportedEntry {
  type: "decision" | "convention" | "constraint" | "glossary" | "open_question" | "status";
  text: string;
  state?: "active" | "superseded" | "retired";
  /**
   * What the other entries' relations call it.
   */
  key?: string | null;
  /**
   * @maxItems 20
   */
  relations?: KeyedRelation[];
}
export interface KeyedRelation {
  kind: "supersedes" | "refines" | "depends_on" | "contradicts";
  /**
   * Of an entry in this import, or of one that is here already.
   */
  key: string;
}
export interface ImportedMemory {
  added: number;
  /**
   * How many were left out because the scope has, or has had, the same text.
   */
  known: number;
}
export interface SetScope {
  scope: string;
  direct_writes: boolean;
}
export interface PreviewImport {
  /**
   * `global`, `private`, or a project's id or name.
   */
  scope: string;
  /**
   * An export, or any Markdown such as a CLAUDE.md or an AGENTS.md.
   */
  markdown: string;
}
export interface ImportPreview {
  candidates: ImportCandidate[];
  skipped: SkippedText[];
}
export interface ImportCandidate {
  line: number;
  entry: ImportedEntry;
  /**
   * Entries in force that say nearly the same.
   */
  similar: Memory[];
  /**
   * The line of an earlier candidate that says nearly the same.
   */
  like_line: number | null;
}
export interface SkippedText {
  line: number;
  /**
   * Its first 300 characters.
   */
  text: string;
  code: string;
  reason: string;
}
export interface QueryMemory {
  /**
   * Words to look for. If no entry has them all, the closest entries come back.
   */
  query?: string;
  /**
   * `global`, `private`, or a project's id or name. By default, all that apply to you.
   */
  scope?: string | null;
  /**
   * Whether a project's entries come with the global ones, which are in force there too.
   */
  with_global?: boolean;
  type?: ("decision" | "convention" | "constraint" | "glossary" | "open_question" | "status") | null;
  state?: "proposed" | "rejected" | "active" | "superseded" | "retired";
  /**
   * The last id of the previous page.
   */
  before?: string | null;
  limit?: number;
}
export interface Memories {
  /**
   * Newest first or, if they are only the closest, best first.
   */
  memories: Memory[];
  more: boolean;
  /**
   * No entry has every word.
   */
  closest: boolean;
}
export interface ExplainedChange {
  memory: string;
  /**
   * Kept in its history.
   */
  reason?: string;
}
export interface MemoryScopes {
  scopes: MemoryScope[];
}
export interface FindSimilar {
  scope: string;
  text: string;
}
export interface UpdateMemory {
  memory: string;
  /**
   * Kept in its history.
   */
  reason?: string;
  type?: ("decision" | "convention" | "constraint" | "glossary" | "open_question" | "status") | null;
  text?: string | null;
  /**
   * All that it is to have.
   */
  relations?: NewRelation[] | null;
  /**
   * The version that you edited. If it is no longer the newest, the edit is refused.
   */
  base_version?: number | null;
}
export interface WhichQueue {
  /**
   * An id or a name.
   */
  project: string;
}
export interface MergeStatus {
  /**
   * Those that are `merging` and that you may see, in the order in which they land. At most 500.
   */
  tasks: Task[];
  branch: Branch;
}
export interface WhichModel {
  /**
   * As `provider/model`.
   */
  model: string;
}
export interface TunedModel {
  model: string;
  settings: Tuning;
  known: Tuning;
}
export interface TuneModel {
  /**
   * As `provider/model`.
   */
  model: string;
  temperature?: number | null;
  reasoning_effort?: ("none" | "minimal" | "low" | "medium" | "high" | "xhigh") | null;
  /**
   * In tokens, for the request and the reply together.
   */
  context_window?: number | null;
  sees_images?: boolean | null;
  /**
   * In USD for a million tokens, as are the other prices.
   */
  input_price?: number | null;
  /**
   * The same as `input_price` unless given.
   */
  cached_input_price?: number | null;
  output_price?: number | null;
}
export interface WhichNote {
  note: string;
}
export interface ListNotes {
  /**
   * For its owner. An agent leaves it out.
   */
  agent?: string | null;
  /**
   * Only those that show in this room. In a turn, it is always the turn's.
   */
  room?: string | null;
}
export interface Notes {
  /**
   * The last changed first.
   */
  notes: Note[];
  more: boolean;
}
export interface Note {
  id: string;
  agent: string;
  text: string;
  /**
   * If set, it shows only in this project.
   */
  project: string | null;
  /**
   * If set, it shows only where this private room may be read.
   */
  room: string | null;
  version: number;
  updated_by: string;
  created_at: string;
  updated_at: string;
}
export interface WriteNote {
  /**
   * For its owner. An agent leaves it out.
   */
  agent?: string | null;
  /**
   * A sentence or two. With `note`, an empty text deletes it.
   */
  text: string;
  /**
   * The one to rewrite.
   */
  note?: string | null;
  /**
   * Where it was learned. In a turn, it is always the turn's.
   */
  room?: string | null;
  /**
   * Outside a turn, the only project in which it is to show.
   */
  project?: string | null;
  /**
   * If the note has a newer version, it is left as it is.
   */
  base_version?: number | null;
}
export interface WrittenNote {
  id: string;
  agent: string;
  text: string;
  /**
   * If set, it shows only in this project.
   */
  project: string | null;
  /**
   * If set, it shows only where this private room may be read.
   */
  room: string | null;
  version: number;
  updated_by: string;
  created_at: string;
  updated_at: string;
  /**
   * What became of it.
   */
  next: string;
}
export interface Checkup {
  findings: Diagnosis[];
}
export interface Diagnosis {
  /**
   * Such as `database`, `providers` or `mail`. One check may have several findings.
   */
  check: string;
  state: "ok" | "skipped" | "warning" | "failed";
  /**
   * For a warning or a failure: the cause and the fix.
   */
  message: string;
}
export interface MakeLink {
  /**
   * By default, the oldest.
   */
  workspace?: string | null;
  /**
   * By default, its first owner.
   */
  member?: string | null;
}
export interface OperatorLink {
  /**
   * Those that were absent.
   */
  created: ("workspace" | "person")[];
  /**
   * The short name of every workspace, oldest first.
   */
  workspaces: string[];
  url: string;
}
export interface ViewInstallation {
  /**
   * What follows the `#` in a link from `operator_pass`, in place of the operator's credential.
   */
  code?: string | null;
  /**
   * The `next` of the previous page.
   */
  offset?: number;
}
export interface Installation {
  version: string;
  postgres: string;
  database_bytes: number;
  nodes: RunningNode[];
  /**
   * Up to 100, oldest first.
   */
  workspaces: WorkspaceFigures[];
  next: number | null;
}
export interface RunningNode {
  /**
   * Its machine's name and its port.
   */
  name: string;
  version: string;
  started_at: string;
  seen_at: string;
}
export interface WorkspaceFigures {
  slug: string;
  created_at: string;
  /**
   * When anything last happened in it.
   */
  active_at: string | null;
  people: number;
  people_this_week: number;
  agents: number;
  computers: number;
  rooms: number;
  messages: number;
  tasks: number;
  files: number;
  file_bytes: number;
  month_tokens: number;
  /**
   * In USD, for the models whose price is known.
   */
  month_cost: number;
  waiting: QueueDepths;
  failures: FailureCounts;
}
export interface SignInLink {
  url: string;
}
export interface WhichPerson {
  workspace: string;
  member: string;
}
export interface OperatorToken {
  /**
   * Those that were absent.
   */
  created: ("workspace" | "person")[];
  /**
   * The short name of every workspace, oldest first.
   */
  workspaces: string[];
  id: string;
  /**
   * Shown only this once.
   */
  token: string;
}
export interface Crewroom_Agents_Pairing__Confirm {
  /**
   * Who, besides its owner, may put agents on it, or `all`. The agents of anyone left out are paused.
   */
  may_place?: string[] | null;
  /**
   * Who, besides its owner, may ask its agents for things and approve their tool calls, or `all`.
   */
  may_command?: string[] | null;
  /**
   * As `crewroom computer pair` shows it. Case, spaces and dashes are ignored.
   */
  code: string;
  name?: string | null;
}
export interface WhichPairing {
  /**
   * As `crewroom computer pair` shows it. Case, spaces and dashes are ignored.
   */
  code: string;
}
export interface Pairing {
  /**
   * The machine's own, with a number if a computer already has that name.
   */
  name: string;
  platform: string;
  /**
   * Where the machine's request came from.
   */
  address: string;
}
export interface Machine {
  name: string;
  platform: string;
}
export interface Started {
  /**
   * For a person to confirm, on the Computers page or with `pairing_confirm`.
   */
  code: string;
  credential: string;
  expires_at: string;
}
export interface WaitInput {
  credential: string;
}
export interface Outcome {
  /**
   * Null while nobody has confirmed the code. Call again.
   */
  paired: Paired | null;
}
export interface Paired {
  computer: string;
  name: string;
  owner: string;
  workspace: string;
}
export interface WhichCode {
  id: string;
}
export interface PhoneCode {
  id: string;
  /**
   * To show as a QR code. Whoever opens it can sign in as you, once.
   */
  url: string;
  expires_at: string;
}
export interface AddTask {
  title: string;
  /**
   * All that its worker needs to know. It does not see this chat.
   */
  description?: string;
  /**
   * What must be true for it to be accepted.
   *
   * @maxItems 50
   */
  criteria?: string[];
  /**
   * Exact paths that it will touch. Tasks that share one never run at once.
   *
   * @maxItems 200
   */
  files?: string[];
  /**
   * What routing looks for in an agent.
   *
   * @maxItems 20
   */
  capabilities?: string[];
  /**
   * Left out, routing picks the best agent.
   */
  assignee?: string | null;
  priority?: number;
  plan: string;
  /**
   * @maxItems 100
   *
   * Items: An id, or a number such as T-12.
   */
  depends_on?: string[];
}
export interface Approve {
  plan: string;
  /**
   * The one that you looked at. If its author has changed it since, nothing is approved.
   */
  revision?: number | null;
}
/**
 * A plan with its tasks.
 */
export interface PlanView {
  id: string;
  title: string;
  /**
   * What its tasks must agree on: the newest text of `document`.
   */
  interfaces: string;
  /**
   * Null until it has interfaces.
   */
  document: string | null;
  state: "proposed" | "approved" | "rejected";
  room: string;
  origin: Origin;
  /**
   * The message that shows it.
   */
  card: string;
  project: string | null;
  /**
   * What its tasks' turns are charged to.
   */
  request: string;
  /**
   * Rises when it is proposed again, or its author changes it while it waits.
   */
  revision: number;
  /**
   * Its tasks' ids, by the keys that they were proposed under.
   */
  task_keys: {
    [k: string]: string;
  };
  author: string;
  asker: string;
  /**
   * Null if it ran unasked, or fell with its request.
   */
  decided_by: string | null;
  /**
   * Why it was rejected.
   */
  reason: string;
  version: number;
  created_at: string;
  tasks: Task[];
}
export interface WhichPlan {
  plan: string;
}
export interface ListPlans {
  state?: ("proposed" | "approved" | "rejected") | null;
  room?: string | null;
  limit?: number;
}
export interface Plans {
  plans: Plan[];
}
export interface Propose {
  title: string;
  /**
   * The exact names, signatures, routes and data shapes that the tasks must agree on.
   */
  interfaces?: string;
  /**
   * @minItems 1
   * @maxItems 50
   */
  tasks: ProposedTask[];
  /**
   * By default, the room's.
   */
  project?: string | null;
  /**
   * A plan that waits, to propose it again with changes. Keep the keys of the tasks that stay.
   */
  replaces?: string | null;
  /**
   * Where to show it. Not for an agent's turn.
   */
  room?: string | null;
  /**
   * Instead of `room`, the message that asks for it.
   */
  message?: string | null;
}
export interface ProposedTask {
  title: string;
  /**
   * All that its worker needs to know. It does not see this chat.
   */
  description?: string;
  /**
   * What must be true for it to be accepted.
   *
   * @maxItems 50
   */
  criteria?: string[];
  /**
   * Exact paths that it will touch. Tasks that share one never run at once.
   *
   * @maxItems 200
   */
  files?: string[];
  /**
   * What routing looks for in an agent.
   *
   * @maxItems 20
   */
  capabilities?: string[];
  /**
   * Left out, routing picks the best agent.
   */
  assignee?: string | null;
  priority?: number;
  /**
   * A short name, such as `api`.
   */
  key: string;
  /**
   * The keys of the tasks that must land before it starts.
   *
   * @maxItems 50
   */
  depends_on?: string[];
}
export interface Proposed {
  /**
   * Null for a single task, which needs no plan.
   */
  plan: Plan | null;
  tasks: Task[];
  /**
   * What happens now.
   */
  next: string;
}
export interface Reject {
  plan: string;
  reason?: string;
}
export interface UpdatePlan {
  plan: string;
  title?: string | null;
  /**
   * The whole text.
   */
  interfaces?: string | null;
  /**
   * If the plan has a `document`: the version that you read with document_read.
   */
  base_version?: number;
}
export interface WhichPod {
  /**
   * The pod's id or name, from the list of computers.
   */
  computer: string;
}
export interface SetVariable {
  /**
   * The pod's id or name, from the list of computers.
   */
  computer: string;
  name: string;
  /**
   * It is never shown again. Null removes the variable.
   */
  value?: string | null;
}
export interface ExamineFolder {
  path: string;
  branch?: string | null;
  computer?: string | null;
}
export interface ProjectSuggestion {
  path: string;
  branch: string;
  branches: string[];
  remote: string | null;
  /**
   * A guess from its files, or empty. So are `setup` and `copy_in`.
   */
  check: string;
  setup: string;
  copy_in: string[];
}
export interface ListProjects {
  /**
   * Include the archived ones.
   */
  archived?: boolean;
}
export interface Projects {
  projects: Project[];
}
export interface UpdateProject {
  /**
   * An id or a name.
   */
  project: string;
  /**
   * The address through which other computers work. Left out, it is the repository's own.
   */
  remote?: string | null;
  /**
   * A shell command that readies a new worktree.
   */
  setup?: string | null;
  /**
   * Ignored files that a new worktree gets, such as `.env`.
   */
  copy_in?: string[] | null;
  /**
   * For the set-up, and for the check. 1,800 at first.
   */
  timeout_seconds?: number | null;
  /**
   * Whether another agent reviews each delivery. On at first.
   */
  review?: boolean | null;
  /**
   * Null lets Crewroom choose.
   */
  reviewer?: string | null;
  /**
   * How often a delivery goes back to its author before a person is asked. 3 at first.
   */
  max_rounds?: number | null;
  /**
   * Whose approval sends a delivery to the merge queue. A person's at first.
   */
  accept?: ("person" | "reviewer") | null;
  publish?: ("none" | "push" | "pull_request") | null;
  name?: string | null;
  path?: string | null;
  branch?: string | null;
  check?: string | null;
  computer?: string | null;
  archived?: boolean | null;
}
export interface OneProvider {
  /**
   * Its id or its name.
   */
  provider: string;
}
export interface Providers {
  providers: Provider[];
}
export interface ProviderLoads {
  loads: ProviderLoad[];
}
export interface Listing {
  ok: boolean;
  /**
   * When not ok: the cause and the fix.
   */
  problem: string;
  models: string[];
}
export interface TryProvider {
  api?: ("openai-chat" | "openai-responses" | "anthropic") | null;
  base_url?: string | null;
  /**
   * Leave it out to keep the stored key. Null or an empty text means no key.
   */
  api_key?: string | null;
  /**
   * A saved provider, with the other fields as unsaved changes. Without it, give `api` and `base_url`.
   */
  provider?: string | null;
}
export interface UpdateProvider {
  /**
   * Its id or its name.
   */
  provider: string;
  api?: ("openai-chat" | "openai-responses" | "anthropic") | null;
  base_url?: string | null;
  /**
   * Leave it out to keep the stored key. Null or an empty text means no key.
   */
  api_key?: string | null;
  /**
   * Null lifts the limit, and leaving it out keeps it.
   */
  max_concurrency?: number | null;
  closed_to_subagents?: boolean | null;
}
export interface PushConfigure {
  /**
   * For rooms with none of their own.
   */
  level?: ("all" | "mentions" | "nothing") | null;
  /**
   * Say only that there is something new.
   */
  hide_text?: boolean | null;
  /**
   * Null turns them off.
   */
  quiet_hours?: QuietHours | null;
}
export interface QuietHours {
  /**
   * Such as `22:00`.
   */
  start: string;
  /**
   * One before `start` is on the next day.
   */
  end: string;
  /**
   * An IANA name.
   */
  timezone: string;
}
export interface PushSettings {
  /**
   * For rooms with none of their own. `mentions` includes DMs, and replies in your threads.
   */
  level: "all" | "mentions" | "nothing";
  hide_text: boolean;
  quiet_hours: QuietHours | null;
  /**
   * The rooms that have a level of their own, by id.
   */
  rooms: {
    [k: string]: "all" | "mentions" | "nothing";
  };
  devices: PushDevice[];
  /**
   * The `applicationServerKey` to subscribe with.
   */
  public_key: string;
  /**
   * Those through which this server can push to the phone apps.
   */
  app_carriers: ("apns" | "fcm")[];
}
export interface PushDevice {
  id: string;
  /**
   * That of its sign-in.
   */
  name: string;
  /**
   * With `socket`, it gets `push.delivered` events while it is connected.
   */
  carrier: "web_push" | "socket" | "apns" | "fcm";
  language: "en" | "zh";
  /**
   * It belongs to the sign-in that is calling.
   */
  current: boolean;
  created_at: string;
  sent_at: string | null;
  /**
   * Why the last try failed.
   */
  problem: string | null;
}
export interface PushRoom {
  /**
   * An id or a name.
   */
  room: string;
  level: "all" | "mentions" | "nothing" | "default";
}
export interface PushSubscribe {
  /**
   * With neither this nor `app`, they come as `push.delivered` events, while an event socket is open.
   */
  subscription?: WebPushSubscription | null;
  /**
   * From a phone app, in place of `subscription`.
   */
  app?: AppAddress | null;
  /**
   * By default the one that it had, or English.
   */
  language?: ("en" | "zh") | null;
}
/**
 * As a browser's `PushSubscription.toJSON()` gives it.
 */
export interface WebPushSubscription {
  endpoint: string;
  keys: WebPushKeys;
  /**
   * Not used: the push service says when it is over.
   */
  expirationTime?: number | null;
}
export interface WebPushKeys {
  p256dh: string;
  auth: string;
}
export interface AppAddress {
  carrier: "apns" | "fcm";
  /**
   * What the service gave the app when it registered.
   */
  token: string;
}
export interface WhichDevice {
  /**
   * By default, that of the sign-in that is calling.
   */
  device?: string | null;
}
export interface ListQueue {
  agent?: string | null;
  room?: string | null;
}
export interface Queue {
  /**
   * Every open receipt, oldest first.
   */
  entries: QueueEntry[];
}
export interface QueueEntry {
  request: string;
  agent: string;
  room: string;
  message: string | null;
  asker: string;
  state: "queued" | "working" | "waiting" | "paused" | "answered" | "passed" | "failed" | "cancelled";
  code: string | null;
  reason: string | null;
  until: string | null;
  position: number | null;
  since: string;
}
export interface Report {
  title: string;
  request: string | null;
  plan: string | null;
  rows: ReportRow[];
  planning: Spend;
  total: Spend;
  started_at: string;
  /**
   * Null while a task is not closed.
   */
  ended_at: string | null;
}
export interface ReportRow {
  task: string;
  number: number;
  title: string;
  state: "draft" | "open" | "active" | "on_hold" | "delivered" | "merging" | "closed";
  outcome: ("done" | "no_change" | "cancelled") | null;
  /**
   * Who held it last.
   */
  agent: string | null;
  /**
   * How long it was held, over all its claims.
   */
  seconds: number;
  /**
   * How often it was taken up again after a claim lapsed or was given up.
   */
  retries: number;
  /**
   * On its last delivery.
   */
  verdict: ("approve" | "changes" | "none") | null;
  reviewer: string | null;
  review_rounds: number;
  /**
   * For any cause: a review, a check, a conflict or a person.
   */
  sent_back: number;
  accepted_by: string | null;
  spend: Spend;
  commit: string | null;
  /**
   * The commit's page, if the project publishes to a known forge.
   */
  commit_url: string | null;
}
export interface SetRequestBudget {
  /**
   * Input and output together. Null lifts the cap, and leaving it out keeps it.
   */
  tokens?: number | null;
  /**
   * In USD at list prices. A model with no known price counts only towards `tokens`.
   */
  cost?: number | null;
  turns?: number | null;
  request: string;
}
export interface WhichRequest {
  request: string;
}
export interface ListRequests {
  room?: string | null;
  /**
   * Only those opened by a message with a higher `seq`.
   */
  after?: number | null;
  before?: number | null;
  /**
   * Only those with a receipt that has not ended.
   */
  open?: boolean;
  limit?: number;
}
export interface Requests {
  requests: Request[];
}
export interface WhichReceipts {
  request: string;
  /**
   * By default, every agent that was asked.
   */
  agent?: string | null;
}
export interface CreateRoom {
  name: string;
  /**
   * You join too.
   *
   * @maxItems 2000
   */
  members?: string[];
  private?: boolean;
  topic?: string;
}
export interface OpenDirect {
  member: string;
}
export interface ChooseFigure {
  /**
   * An id or a name.
   */
  room: string;
  /**
   * A model's id or name, or null for none.
   */
  figure: string | null;
}
export interface SetFolder {
  /**
   * An id or a name.
   */
  room: string;
  /**
   * An id or a name. By default, the built-in one.
   */
  computer?: string | null;
  /**
   * Null or empty lets each agent work in a folder of its own.
   */
  folder: string | null;
}
/**
 * A room, and where you stand in it.
 */
export interface RoomView {
  id: string;
  /**
   * A task's room has the task's id, and holds its comments. A mail thread has a room too.
   */
  kind: "group" | "direct" | "task" | "mail";
  /**
   * For a DM, its members' handles.
   */
  name: string;
  topic: string;
  private: boolean;
  members: string[];
  creator: string;
  /**
   * The agent that takes messages addressed to nobody. Null means the first one that can.
   */
  lead: string | null;
  /**
   * When false, agents answer only if asked by name.
   */
  lead_answers: boolean;
  /**
   * Where its agents work, by computer. On any other, each works in a folder of its own.
   */
  folders: {
    [k: string]: string;
  };
  /**
   * The project that it is bound to. Its agents then work in copies of that, and `folders` is not used.
   */
  project: string | null;
  /**
   * The model of the 3D avatar that stands for its agents.
   */
  figure: string | null;
  archived: boolean;
  /**
   * It holds a stranger's words, so its agents use no tool without a person's approval.
   */
  guarded: boolean;
  joined: boolean;
  last_seq: number;
  read_seq: number;
  /**
   * Messages after `read_seq`, thread replies included and deleted ones not. Posting reads a room.
   */
  unread: number;
  /**
   * How many of those mention you, counted up to 100.
   */
  mentions: number;
}
export interface AddMembers {
  /**
   * An id or a name.
   */
  room: string;
  /**
   * @minItems 1
   * @maxItems 2000
   */
  members: string[];
}
export interface Rooms {
  rooms: RoomView[];
}
export interface MarkRead {
  /**
   * An id or a name.
   */
  room: string;
  /**
   * The newest message that you have seen. The mark only moves forward.
   */
  seq: number;
}
export interface BindRoom {
  /**
   * An id or a name.
   */
  room: string;
  /**
   * Null unbinds the room.
   */
  project: string | null;
}
export interface RemoveMember {
  /**
   * An id or a name.
   */
  room: string;
  member: string;
}
export interface UpdateRoom {
  /**
   * An id or a name.
   */
  room: string;
  name?: string | null;
  topic?: string | null;
  /**
   * The agent that takes messages addressed to nobody. Null means the first one that can.
   */
  lead?: string | null;
  lead_answers?: boolean | null;
  archived?: boolean | null;
}
export interface Scores {
  /**
   * The capabilities that were looked for.
   */
  needs: string[];
  scores: Score[];
}
export interface Score {
  agent: string;
  total: number;
  /**
   * The share of what the task needs that the agent can do. Like the next three, from 0 to 1.
   */
  capability: number;
  load: number;
  success: number;
  affinity: number;
  /**
   * Why it cannot have the task now, whatever its total.
   */
  ruled_out: WaitOutput | null;
}
export interface ListRules {
  agent?: string | null;
}
export interface Rules {
  rules: Rule[];
}
/**
 * What an agent may do unasked in one room.
 */
export interface Rule {
  id: string;
  agent: string;
  room: string;
  kind: string;
  created_by: string;
  created_at: string;
}
export interface WhichRule {
  rule: string;
}
export interface SignIn {
  /**
   * What to call this browser in the list of tokens.
   */
  device?: string;
  handle: string;
  password: string;
  /**
   * Its short name. Needed only when the server has several.
   */
  workspace?: string | null;
}
/**
 * Makes the HTTP surface set the cookie, or clear it when `cookie` is empty.
 */
export interface SessionChange {
  done: boolean;
}
export interface EnterWorkspace {
  /**
   * What to call this browser in the list of tokens.
   */
  device?: string;
  ticket: string;
  /**
   * The `id` of an entrance's workspace.
   */
  workspace: string;
  /**
   * Needed to join.
   */
  handle?: string | null;
  name?: string | null;
}
export interface FinishSignIn {
  /**
   * An `id` from `session_providers`.
   */
  provider: string;
  attempt: string;
  state: string;
  code: string;
  /**
   * What follows the `#` in an invitation's link, to accept it with this account.
   */
  invitation?: string | null;
}
export interface Arrival {
  /**
   * For `session_enter`. It works once, within 15 minutes.
   */
  ticket: string;
  /**
   * What you know the account by.
   */
  account: string;
  name: string;
  entrances: Entrance[];
}
export interface Entrance {
  workspace: Workspace;
  /**
   * You are not a member yet.
   */
  joins: boolean;
  /**
   * Yours, or a free one to suggest. It may be empty.
   */
  handle: string;
}
export interface Session {
  me: Member;
  workspace: Workspace;
  has_password: boolean;
  /**
   * The newest event's cursor. Open the socket from it, then fetch.
   */
  cursor: number;
  demo: boolean;
  version: string;
  upload_limit_mb: number;
  /**
   * Where people reach the server.
   */
  url: string;
}
export interface Join {
  /**
   * What to call this browser in the list of tokens.
   */
  device?: string;
  /**
   * What follows the `#` in the link.
   */
  code: string;
  handle: string;
  name?: string | null;
  password: string;
}
export interface SetPassword {
  password: string;
  /**
   * Needed if you have a password, except within an hour of using a sign-in link.
   */
  current?: string | null;
}
export interface WhichLink {
  /**
   * What follows the `#` in the link.
   */
  code: string;
}
export interface LinkPreview {
  kind: "setup" | "sign_in" | "invitation" | "phone";
  /**
   * Its name.
   */
  workspace: string | null;
  /**
   * The name of whoever it signs in, or of who invites.
   */
  member: string | null;
}
export interface WaysIn {
  providers: WayIn[];
}
export interface WayIn {
  id: string;
  kind: "oidc" | "github";
  label: string;
}
export interface Redeem {
  /**
   * What to call this browser in the list of tokens.
   */
  device?: string;
  /**
   * What follows the `#` in the link.
   */
  code: string;
}
export interface SetUp {
  /**
   * What to call this browser in the list of tokens.
   */
  device?: string;
  /**
   * What follows the `#` in the link.
   */
  code: string;
  workspace: string;
  handle: string;
  name?: string | null;
  password?: string | null;
}
export interface SignUpPolicy {
  mode: "invitation" | "waitlist" | "domains";
  domains: string[];
  waitlist_url: string;
  /**
   * Sign-in providers through which the operator lets people join, whatever the mode.
   */
  open_providers: string[];
}
export interface SetSignUp {
  /**
   * `waitlist` lets strangers ask. `domains` lets in whoever has a verified email at one of `domains`.
   */
  mode: "invitation" | "waitlist" | "domains";
  /**
   * @maxItems 50
   */
  domains?: string[];
}
export interface CreateSkill {
  project?: string | null;
  /**
   * With neither this nor `project`, the whole workspace.
   */
  agent?: string | null;
  /**
   * Its SKILL.md.
   */
  text: string;
}
export interface Skill {
  id: string;
  name: string;
  description: string;
  project: string | null;
  /**
   * With neither this nor `project`, it is for the whole workspace.
   */
  agent: string | null;
  version: number;
  updated_by: string;
  updated_at: string;
}
export interface WhichSkill {
  /**
   * Its id or name.
   */
  skill: string;
}
export interface ReadSkill {
  /**
   * Its id or name.
   */
  skill: string;
  path?: string;
}
export interface OpenedSkill {
  id: string;
  name: string;
  description: string;
  project: string | null;
  /**
   * With neither this nor `project`, it is for the whole workspace.
   */
  agent: string | null;
  version: number;
  updated_by: string;
  updated_at: string;
  files: SkillFile[];
  /**
   * Of the file that was asked for. Null if it is not text, or too large to edit here.
   */
  text: string | null;
}
export interface SkillFile {
  path: string;
  size: number;
}
export interface ImportSkills {
  project?: string | null;
  /**
   * With neither this nor `project`, the whole workspace.
   */
  agent?: string | null;
  /**
   * An uploaded SKILL.md, or a zip of one or more skills' folders.
   */
  file: string;
  /**
   * Whether one may take the place of a skill of the same name.
   */
  replace?: boolean;
}
export interface ImportedSkills {
  skills: Skill[];
}
export interface SkillScope {
  project?: string | null;
  /**
   * With neither this nor `project`, the whole workspace.
   */
  agent?: string | null;
}
export interface SkillListing {
  skills: ListedSkill[];
}
export interface ListedSkill {
  id: string;
  name: string;
  description: string;
  project: string | null;
  /**
   * With neither this nor `project`, it is for the whole workspace.
   */
  agent: string | null;
  version: number;
  updated_by: string;
  updated_at: string;
  may_change: boolean;
  /**
   * Agents that do not get it, since its last author may not command their computer.
   */
  withheld_from: string[];
}
export interface WriteSkill {
  /**
   * Its id or name.
   */
  skill: string;
  path?: string;
  /**
   * Null deletes the file.
   */
  text: string | null;
  /**
   * If the skill has a newer version, it is left as it is.
   */
  base_version?: number | null;
}
export interface WhichSubagent {
  subagent: string;
}
export interface SubagentBrief {
  /**
   * Its task's id, which is also that of the room with its turns.
   */
  id: string;
  /**
   * Such as T-12.
   */
  name: string;
  model: string;
  /**
   * `waiting` is for the subagents that it depends on.
   */
  state: "waiting" | "running" | "done" | "failed" | "cancelled";
}
export interface ConfigureSubagents {
  enabled?: boolean | null;
  /**
   * Each as provider/model, in order. With none, a subagent has its parent's model.
   */
  models?: string[] | null;
  /**
   * `prefer_first` fills a provider's limit before it goes on. `spread` takes the least used.
   */
  choice?: ("prefer_first" | "spread") | null;
}
export interface ContinueSubagent {
  subagent: string;
  text?: string | null;
  model?: string | null;
}
export interface ListSubagents {
  turn?: string | null;
  room?: string | null;
}
export interface Subagents {
  subagents: Subagent[];
}
export interface SubagentProviders {
  providers: SubagentProvider[];
}
export interface SubagentProvider {
  name: string;
  /**
   * Those on the list, and the caller's own.
   */
  models: string[];
  max_concurrency: number | null;
  live_subagents: number;
}
export interface SendToSubagent {
  subagent: string;
  text: string;
}
export interface SpawnSubagent {
  title: string;
  /**
   * Only an implementer can change files.
   */
  role?: "explorer" | "implementer" | "reviewer" | "verifier";
  /**
   * What to do, and all that it needs. It sees nothing of your conversation.
   */
  context?: string;
  /**
   * @maxItems 50
   */
  criteria?: string[];
  /**
   * Paths that only it may change.
   *
   * @maxItems 200
   */
  files?: string[];
  /**
   * A command that must pass afterwards.
   */
  check?: string;
  /**
   * Subagents whose results it starts from.
   *
   * @maxItems 100
   */
  depends_on?: string[];
  model?: string | null;
}
export interface WaitForSubagents {
  /**
   * By default, all of this turn's whose results you have not had.
   *
   * @maxItems 200
   */
  subagents?: string[];
  /**
   * Return when one has ended.
   */
  first?: boolean;
}
export interface SubagentResults {
  /**
   * The ids of those in `results`.
   */
  taken: string[];
  results: SubagentResult[];
  /**
   * The names of the others.
   */
  working: string[];
  note: string;
}
export interface SubagentResult {
  name: string;
  title: string;
  state: "waiting" | "running" | "done" | "failed" | "cancelled";
  text: string;
  failure: SubagentFailure | null;
}
export interface CreateToken {
  /**
   * Yourself, or an agent that you own.
   */
  member: string;
  /**
   * What it is for, to tell it from others.
   */
  name?: string;
}
export interface NewToken {
  id: string;
  /**
   * Shown only this once.
   */
  token: string;
}
export interface ListTokens {
  /**
   * An agent that you own, or as an admin any agent. By default, yourself.
   */
  member?: string | null;
}
export interface Tokens {
  tokens: Token[];
}
export interface Token {
  id: string;
  member: string;
  kind: "session" | "api";
  name: string;
  created_at: string;
  expires_at: string | null;
  /**
   * The token that this call was made with.
   */
  current: boolean;
}
export interface WhichToken {
  id: string;
}
export interface SetSmallModel {
  /**
   * `managed` calls a provider. `claude` and `codex` use their login. Null turns triage off.
   */
  engine: ("managed" | "claude" | "codex") | null;
  /**
   * `provider/model` for `managed`. For the others, by default the engine's own small model.
   */
  model?: string | null;
  /**
   * For `claude` and `codex`. By default, the built-in one.
   */
  computer?: string | null;
  max_concurrency?: number;
}
export interface WhichTurn {
  turn: string;
}
export interface TurnRecord {
  id: string;
  request: string;
  agent: string;
  room: string;
  thread: string | null;
  purpose: "answer" | "compact";
  /**
   * The first three are live. After `lapsed` or `deferred`, another turn takes its work up.
   */
  state:
    "starting" | "running" | "held" | "answered" | "passed" | "failed" | "cancelled" | "lapsed" | "deferred";
  reason: string | null;
  detail: string | null;
  engine: "managed" | "claude" | "codex" | "acp" | "external";
  engine_version: string | null;
  model: string | null;
  computer: string;
  holds: number;
  /**
   * It acts on a stranger's words, so every tool call waits for a person.
   */
  guarded: boolean;
  /**
   * It has taken its computer's desktop, which it keeps until it ends.
   */
  has_desktop: boolean;
  started_at: string;
  ended_at: string | null;
  steps: TurnStep[];
  approvals: Approval[];
}
export interface ListTurns {
  room?: string | null;
  agent?: string | null;
  request?: string | null;
  /**
   * Only those that have not ended.
   */
  live?: boolean;
  limit?: number;
}
export interface Turns {
  turns: Turn[];
}
export interface WhichApplicant {
  applicant: string;
}
export interface JoinWaitlist {
  /**
   * Its short name. Needed only when the server has several.
   */
  workspace?: string | null;
  name: string;
  /**
   * Shown to admins. It is not verified, and nothing is sent to it.
   */
  email: string;
  note?: string;
}
export interface Place {
  /**
   * Shown only this once. It tells the answer, and then lets you in.
   */
  url: string;
}
export interface Applicants {
  applicants: Applicant[];
}
export interface Applicant {
  id: string;
  name: string;
  /**
   * As they typed it. Nobody has verified it.
   */
  email: string;
  note: string;
  created_at: string;
}
export interface WhichWaitlist {
  /**
   * Its short name. Needed only when the server has several.
   */
  workspace?: string | null;
}
export interface WaitlistOffer {
  /**
   * Its name, or null if it has no waitlist.
   */
  workspace: string | null;
}
export interface WhichPlace {
  /**
   * What follows the `#` in the link.
   */
  code: string;
}
export interface PlaceStatus {
  workspace: string;
  /**
   * Once `admitted`, the code works in `session_join`.
   */
  state: "waiting" | "admitted" | "declined";
}
export interface CloseTask {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  /**
   * Only a person can say `done`, and only of work that was never delivered.
   */
  outcome?: "cancelled" | "done";
}
export interface CreateTask {
  title: string;
  description?: string;
  /**
   * What must be true for it to be accepted.
   *
   * @maxItems 50
   */
  criteria?: string[];
  /**
   * The files and folders that it will touch. Tasks that share one never run at once.
   *
   * @maxItems 200
   */
  files?: string[];
  /**
   * @maxItems 20
   */
  attachments?: string[];
  /**
   * An agent is woken for it.
   */
  assignee?: string | null;
  /**
   * With no assignee, routing picks the best agent.
   */
  for_crew?: boolean;
  /**
   * Left out, it is that of the room or the parent, if that has one.
   */
  project?: string | null;
  /**
   * From 0 to 9, which goes first.
   */
  priority?: number;
  /**
   * @maxItems 20
   */
  labels?: string[];
  /**
   * What routing looks for in an agent.
   *
   * @maxItems 20
   */
  capabilities?: string[];
  due?: string | null;
  /**
   * @maxItems 100
   *
   * Items: An id, or a number such as T-12.
   */
  depends_on?: string[];
  parent?: string | null;
  /**
   * The chat message that asks for it. Its room gets a live card, if all there may see the task.
   */
  message?: string | null;
  /**
   * By default, a task is as private as the room in which it was asked for.
   */
  private?: boolean | null;
  draft?: boolean;
}
export interface ListTasks {
  /**
   * By default, all but `closed`.
   *
   * @maxItems 7
   */
  states?: ("draft" | "open" | "active" | "on_hold" | "delivered" | "merging" | "closed")[];
  assignee?: string | null;
  /**
   * Only open tasks that nobody has, and that wait for no other.
   */
  claimable?: boolean;
  project?: string | null;
  label?: string | null;
  parent?: string | null;
  plan?: string | null;
  /**
   * Words in the title or the description.
   */
  query?: string;
  limit?: number;
  offset?: number;
}
export interface Tasks {
  /**
   * In the board's order, then the closed ones, newest first. Long descriptions are shortened.
   */
  tasks: Task[];
  more: boolean;
}
export interface MoveTask {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  /**
   * The task that it goes in front of. Null puts it last.
   */
  before?: string | null;
}
export interface ReopenTask {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  /**
   * Make it a draft, which nobody starts on. This also takes back an open task.
   */
  draft?: boolean;
}
export interface ShareTask {
  /**
   * An id or a name.
   */
  room: string;
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  thread?: string | null;
}
export interface UpdateTask {
  /**
   * An id, or a number such as T-12.
   */
  task: string;
  title?: string | null;
  description?: string | null;
  criteria?: string[] | null;
  files?: string[] | null;
  attachments?: string[] | null;
  assignee?: string | null;
  /**
   * For a person: stop whoever is working on it, so that it can be given to `assignee`.
   */
  take_over?: boolean;
  for_crew?: boolean | null;
  project?: string | null;
  priority?: number | null;
  labels?: string[] | null;
  capabilities?: string[] | null;
  due?: string | null;
  depends_on?: string[] | null;
  parent?: string | null;
}
export interface WorkspaceExport {
  /**
   * GET this within 5 minutes, signed in as you are now, for the zip.
   */
  path: string;
}
export interface SearchWorkspace {
  query: string;
  /**
   * By default, all.
   *
   * @maxItems 5
   */
  kinds?: ("task" | "document" | "memory" | "mail" | "message")[];
  /**
   * Only messages, in this room.
   */
  room?: string | null;
  /**
   * Only messages, by this member.
   */
  author?: string | null;
  /**
   * Of each kind.
   */
  limit?: number;
}
export interface Hits {
  /**
   * Kind by kind. Matches in a title or a name come first, and then the newest.
   */
  hits: Hit[];
  /**
   * The kinds that have more than were given.
   */
  more: ("task" | "document" | "memory" | "mail" | "message")[];
}
export interface Hit {
  kind: "task" | "document" | "memory" | "mail" | "message";
  id: string;
  /**
   * A task's number and title, a document's name, a mail's subject, a memory's type, or a room's name.
   */
  title: string;
  /**
   * The text around the first word that was found.
   */
  excerpt: string;
  /**
   * A handle, or a mail's sender.
   */
  author: string;
  /**
   * A message's room, or a mail's thread.
   */
  room: string | null;
  /**
   * The message that a reply hangs off.
   */
  thread: string | null;
  at: string;
  /**
   * Its path in the web app.
   */
  url: string;
}
export interface UpdateWorkspace {
  name: string;
}
