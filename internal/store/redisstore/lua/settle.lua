-- Request: {p, ordinal, seq} to remove a message; with {queue, due, body} after, to replace it.
return serve(function(p, request)
  local _, ordinal, seq, replacement = unpack(request)
  local ticket = ticketOf(seq, ordinal)
  if dequeue(p, ordinal, ticket) and replacement then enqueue(p, ordinal, ticket, unpack(replacement)) end
  return 1
end)
