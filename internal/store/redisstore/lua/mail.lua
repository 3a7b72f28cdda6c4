-- A ticket names a message, and sorts by seq.
local function ticketOf(seq, ordinal)
  return struct.pack('>I6I4', seq, ordinal)
end

local function enqueue(p, ordinal, ticket, queue, due, body)
  call('HSET', p .. 'mail:' .. ordinal, ticket, cmsgpack.pack(queue, body))
  call('ZADD', p .. 'queue:' .. queue, due, ticket)
  call('SADD', p .. 'queues', queue)
end

-- Returns whether the message was there.
local function dequeue(p, ordinal, ticket)
  local stored = call('HGET', p .. 'mail:' .. ordinal, ticket)
  if not stored then return false end
  call('HDEL', p .. 'mail:' .. ordinal, ticket)
  call('ZREM', p .. 'queue:' .. cmsgpack.unpack(stored), ticket)
  return true
end

-- Returns {ordinal, seq, queue, due, body} for each ticket.
local function messagesOf(p, tickets)
  local messages = {}
  for i, ticket in ipairs(tickets) do
    local seq, ordinal = struct.unpack('>I6I4', ticket)
    local queue, body = cmsgpack.unpack(call('HGET', p .. 'mail:' .. ordinal, ticket))
    messages[i] = {ordinal, seq, queue, tonumber(call('ZSCORE', p .. 'queue:' .. queue, ticket)), body}
  end
  return messages
end
