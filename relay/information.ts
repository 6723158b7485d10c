import { version } from '../package.json'
import { PUBLISH_WINDOW_SECONDS } from '../shared/protocol/events/event'
import type { Limits } from './limits'

/** The NIP-11 document. */
export const relayInformation = (limits: Limits): object => ({
  name: 'Countersign relay',
  description: 'Keeps encrypted agent drafts until their owner answers them.',
  software: 'countersign',
  version,
  supported_nips: [1, 9, 11, 17, 40, 42, 45, 59, 78, 98],
  supported_extensions: ['nip-ad', 'nip-oa', 'countersign-revocation'],
  limitation: {
    max_message_length: limits.frameBytes,
    max_content_length: limits.contentBytes,
    max_event_tags: limits.tagsPerEvent,
    max_subscriptions: limits.subscriptions,
    max_subid_length: limits.subscriptionIdBytes,
    max_filters: limits.filtersPerRequest,
    max_limit: limits.eventsPerFilter,
    default_limit: limits.eventsPerFilter,
    created_at_lower_limit: PUBLISH_WINDOW_SECONDS,
    created_at_upper_limit: PUBLISH_WINDOW_SECONDS,
    auth_required: true,
    payment_required: false,
    restricted_writes: true,
  },
})
